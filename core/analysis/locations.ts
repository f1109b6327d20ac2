import { formatOf } from '../catalog/formats/formats';
import { asObject, asText, type JsonObject } from '../syntax/json';

/** Deep enough that a few `..` do not climb out of it. */
const UNKNOWN_FOLDER = '?/'.repeat(8);

/**
 * Where a source or destination lies, as parts that are equal for the same place. Undefined where it is not yet given.
 * A named table or topic is one part, since it contains no other.
 */
export function locationOf(values: JsonObject, folder: string | undefined): string[] | undefined {
  const format = formatOf(asText(values.format));
  const path = asText(values.path);
  if (!format || path === '') return undefined;
  const isTableName = format.location === 'table' && path.includes('.', 1) && !/[/\\:]/.test(path);
  if (isTableName) return [`table ${path.toLowerCase()}`];
  if (format.location === 'name')
    return [JSON.stringify([format.format, path, Object.entries(asObject(values.options)).sort()])];
  const local = path.replace(/^file:(\/\/)?/, '');
  const isAbsolute = /^([/\\]|[a-z][\w+.-]*:|\$?\{)/i.test(local);
  const parts: string[] = [];
  for (const part of (isAbsolute ? local : `${folder ?? UNKNOWN_FOLDER}/${local}`).split(/[/\\]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return ['/', ...parts];
}
