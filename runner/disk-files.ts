import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { JobFiles } from '../core/job/files';

export function diskFiles(folder: string): JobFiles {
  const resolve = (name: string): string => path.resolve(folder, name);
  return {
    async stat(name) {
      const facts = await stat(resolve(name)).catch(() => undefined);
      // Reading a pipe or a device could block for ever.
      if (!facts?.isFile() && !facts?.isDirectory()) return undefined;
      return { size: facts.size, isFolder: facts.isDirectory(), modified: facts.mtimeMs };
    },
    list: (name) => readdir(resolve(name)).catch(() => []),
    read: async (name, start, end) =>
      end > start ? buffer(createReadStream(resolve(name), { start, end: end - 1 })) : new Uint8Array(),
  };
}
