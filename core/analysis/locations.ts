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
  if (format.location === 'table' && isTableName(path)) return [`table ${path.toLowerCase()}`];
  if (format.location === 'name')
    return [JSON.stringify([format.format, path, Object.entries(asObject(values.options)).sort()])];
  return pathParts(path, folder);
}

export const isTableName = (path: string): boolean => path.includes('.', 1) && !/[/\\:]/.test(path);

export const isAbsolutePath = (path: string): boolean => /^([/\\]|[a-z][\w+.-]*:|\$?\{)/i.test(path);

/** A path's parts from the root, which are equal for every spelling of it. */
export function pathParts(path: string, folder: string | undefined): string[] {
  const local = path.replace(/^file:(\/\/)?/, '');
  const parts: string[] = [];
  for (const part of (isAbsolutePath(local) ? local : `${folder ?? UNKNOWN_FOLDER}/${local}`).split(/[/\\]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return ['/', ...parts];
}

/** These tell two tables or topics of one name apart. */
export const SERVER_OPTIONS = ['host', 'port', 'database', 'url', 'dbtable', 'bootstrap_servers'];
