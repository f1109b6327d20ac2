import { buffer } from 'node:stream/consumers';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { MAX_FILE_CHARACTERS } from '../../core/syntax/json-document';

// A character takes at most three bytes for each of its UTF-16 units, so what is cut off here is refused in any case.
const MAX_BYTES = 3 * (MAX_FILE_CHARACTERS + 1);

/** The text of a job or pipeline file, as an editor shows it: without a byte order mark. */
export async function readDocumentText(file: string): Promise<string> {
  // Reading a pipe or a device could block for ever.
  if (!(await stat(file)).isFile()) throw new Error(`${file} is not a file.`);
  return new TextDecoder().decode(await buffer(createReadStream(file, { end: MAX_BYTES })));
}
