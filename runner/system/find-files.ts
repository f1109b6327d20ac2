import { readdir } from 'node:fs/promises';
import path from 'node:path';

/** Dependencies, hidden folders, and the folders of Spark's own data: its logs and partitions. */
export const isSkippedFolder = (name: string): boolean =>
  /^[.]|^(node_modules|venv|_delta_log|_temporary)$|=/.test(name);

/** A folder and each one above it, up to the root of its disk. */
export function foldersUpFrom(start: string): string[] {
  const folder = path.resolve(start);
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The files under a folder whose names end in one of the suffixes, the shallowest first. Links to folders are not followed. */
export async function findFiles(root: string, suffixes: readonly string[], maxFolders = Infinity): Promise<string[]> {
  const found: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    for (const entry of entries.sort((first, second) => first.name.localeCompare(second.name))) {
      const full = path.join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (suffixes.some((suffix) => entry.name.toLowerCase().endsWith(suffix))) found.push(full);
      } else if (!isSkippedFolder(entry.name) && folders.length < maxFolders) {
        folders.push(full);
      }
    }
  }
  return found;
}
