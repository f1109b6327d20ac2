import { formatOf } from '../catalog/formats/formats';
import { asText, type JsonObject } from '../syntax/json';

const ABSOLUTE = /^([/\\~]|[a-z][\w+.-]*:|\$?\{(?!!))/i;

/** The path that a node reads, if it starts at the job's folder. */
export function relativeInputOf(values: JsonObject): string | undefined {
  const path = asText(values.path);
  const location = values.type === 'source' ? (formatOf(asText(values.format))?.location ?? 'files') : undefined;
  const isTableName = location === 'table' && path.includes('.', 1) && !/[/\\:]/.test(path);
  const readsFiles = values.type === 'include' || (location !== undefined && location !== 'name' && !isTableName);
  return readsFiles && path !== '' && !ABSOLUTE.test(path) ? path : undefined;
}

/**
 * A node of the file at the URI `from`, reading the same data from the file at `to`. A destination keeps its path as
 * written: two jobs that write to one place would overwrite each other.
 */
export function movedTo(values: JsonObject, from: string, to: string): JsonObject {
  const path = relativeInputOf(values);
  if (path === undefined || !URL.canParse(from) || !URL.canParse(to)) return values;
  const [source, target] = [new URL(from), new URL(to)];
  const [old, now] = [folderOf(source), folderOf(target)];
  if (source.host !== target.host || old.join('/') === now.join('/')) return values;

  const parts = path.split(/[/\\]/);
  while (parts[0] === '.' || (parts[0] === '..' && old.length > 0)) if (parts.shift() === '..') old.pop();
  // Braces in a folder's name are no placeholder.
  const spelled = (name: string): string =>
    values.type === 'source' ? name.replace(/\{(?=!*[A-Za-z_]\w*\})/g, '{!') : name;
  const [whole, start] = [[...old.map(spelled), ...parts], now.map(spelled)];
  let shared = 0;
  while (shared < start.length && shared < whole.length - 1 && start[shared] === whole[shared]) shared++;
  const isOnOtherDrive = shared === 0 && /^[a-z]:$/i.test(whole[0] ?? '');
  const moved = [...(isOnOtherDrive ? [] : start.slice(shared).map(() => '..')), ...whole.slice(shared)];
  // A bare name with a dot in it would name a table.
  const isPath = relativeInputOf({ ...values, path: moved.join('/') }) !== undefined || moved.length > 1;
  return { ...values, path: [...(isPath ? [] : ['.']), ...moved].join('/') };
}

const folderOf = ({ pathname }: URL): string[] => pathname.split('/').slice(1, -1).map(decodeURIComponent);
