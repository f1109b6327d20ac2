import { existsSync } from 'node:fs';
import path from 'node:path';
import { IS_WINDOWS } from './processes';

/** Each file that would run as `name` from one of `folders` or from PATH, in that order. */
export function findPrograms(name: string, folders: string[] = []): string[] {
  const onPath = name === path.basename(name) ? (process.env.PATH ?? '').split(path.delimiter) : [];
  const endings = IS_WINDOWS ? ['.exe', '.cmd', ''] : [''];
  return [...folders, ...onPath]
    .flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending)))
    .filter(existsSync);
}
