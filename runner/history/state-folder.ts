import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CONFIG_FILE } from '../../core/clusters/config';
import { STATE_FOLDER } from '../../core/run/record';
import { foldersUpFrom } from '../system/find-files';
import { shortHash } from '../system/short-hash';

const SEARCH_DEPTH = 4;
const SEARCHED_FOLDERS = 2_000;

/** The `.jobgraph` of a folder's project: beside the nearest `jobgraph.json` or `.git`, or else in the folder. */
export function stateFolderOf(start: string): string {
  const isProject = (folder: string): boolean =>
    [STATE_FOLDER, CONFIG_FILE, '.git'].some((name) => existsSync(path.join(folder, name)));
  // The root of the disk is nobody's project.
  return path.resolve(foldersUpFrom(start).slice(0, -1).find(isProject) ?? start, STATE_FOLDER);
}

/** Names what is kept about a file. It stays the same when the project is moved. */
export function stateKeyOf(file: string): string {
  return shortHash(path.relative(stateFolderOf(path.dirname(file)), file));
}

/** A folder's own, and those of the projects inside it. */
export async function stateFoldersUnder(start: string): Promise<string[]> {
  const found = new Set([stateFolderOf(start)]);
  const folders = [{ folder: path.resolve(start), depth: 0 }];
  for (const { folder, depth } of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (entry.name === STATE_FOLDER) found.add(path.join(folder, entry.name));
      const isSource = entry.isDirectory() && !/^[._]|=|^node_modules$/.test(entry.name);
      if (isSource && depth < SEARCH_DEPTH && folders.length < SEARCHED_FOLDERS) {
        folders.push({ folder: path.join(folder, entry.name), depth: depth + 1 });
      }
    }
  }
  return [...found];
}

/** Those of the projects around a folder's own. */
export function stateFoldersAbove(start: string): string[] {
  const outer = foldersUpFrom(path.dirname(stateFolderOf(start))).slice(1, -1);
  return outer.map((folder) => path.join(folder, STATE_FOLDER)).filter((folder) => existsSync(folder));
}

/** Makes a folder inside a `.jobgraph`, which tells git to ignore it. */
export async function makeStateFolder(stateFolder: string, name: string): Promise<string> {
  const folder = path.join(stateFolder, name);
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(stateFolder, '.gitignore'), '*\n');
  return folder;
}

/** Readers in other processes see the old file or the new one, never a part. */
export async function writeJsonAtomically(file: string, value: unknown): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  await writeFile(draft, JSON.stringify(value));
  await rename(draft, file);
}
