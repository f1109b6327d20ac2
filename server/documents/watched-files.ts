import path from 'node:path';
import type { JobFiles } from '../../core/model/files';
import { diskFiles } from '../../runner/system/disk-files';

/** Gets an absolute path. What it returns is awaited before the file is read. */
export type OnRead = (file: string) => unknown;

export function watchedFiles(folder: string, onRead: OnRead): JobFiles {
  const disk = diskFiles(folder);
  const noted = async (name: string): Promise<string> => {
    await onRead(path.resolve(folder, name));
    return name;
  };
  return {
    stat: async (name) => disk.stat(await noted(name)),
    list: async (name) => disk.list(await noted(name)),
    read: async (name, start, end) => disk.read(await noted(name), start, end),
  };
}
