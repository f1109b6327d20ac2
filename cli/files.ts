import path from 'node:path';
import { PlainError } from '../core/run/failure';
import { readDocumentText } from '../runner/system/read-text';

export function readNamedFile(file: string): Promise<string> {
  return readDocumentText(file).catch(() => {
    throw new PlainError('config', `${file} is not a file that can be read. Check the path.`);
  });
}

export function refuseOwnInput(input: string, output: string | undefined): void {
  if (output && /(\.(job|job\.test|pipeline)|(^|[/\\])jobgraph)\.json$/i.test(output)) {
    throw new PlainError('config', `${output} is a name for Jobgraph’s own files. Name another file after -o.`);
  }
  if (output && path.resolve(output) === path.resolve(input)) {
    throw new PlainError('config', `${output} is the job itself. Name another file after -o.`);
  }
}
