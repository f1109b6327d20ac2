import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { JobFiles } from '../../core/model/files';

export function diskFiles(folder: string): JobFiles {
  const resolve = (name: string): string => path.resolve(folder, name);
  // On Windows, merely looking at another machine's share signs in to it, and lint runs in untrusted folders too.
  const isElsewhere = (name: string): boolean =>
    /^[/\\]{2}/.test(name) && !resolve(name).startsWith(path.parse(path.resolve(folder)).root);
  return {
    async stat(name) {
      if (isElsewhere(name)) return undefined;
      const facts = await stat(resolve(name)).catch(() => undefined);
      // Reading a pipe or a device could block for ever.
      if (!facts?.isFile() && !facts?.isDirectory()) return undefined;
      return { size: facts.size, isFolder: facts.isDirectory(), modified: facts.mtimeMs };
    },
    list: async (name) => (isElsewhere(name) ? [] : readdir(resolve(name)).catch(() => [])),
    read: async (name, start, end) =>
      end > start && !isElsewhere(name)
        ? buffer(createReadStream(resolve(name), { start, end: end - 1 }))
        : new Uint8Array(),
  };
}
