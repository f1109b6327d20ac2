/** `import files from 'folder-text:some/folder'` gives a folder's files as `{ 'relative/name': text }`. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Plugin as EsbuildPlugin } from 'esbuild';
import type { Plugin as VitePlugin } from 'vitest/config';

const PREFIX = 'folder-text:';

export function folderTextForEsbuild(): EsbuildPlugin {
  return {
    name: 'folder-text',
    setup(build) {
      build.onResolve({ filter: /^folder-text:/ }, (found) => ({ path: found.path, namespace: 'folder-text' }));
      build.onLoad({ filter: /./, namespace: 'folder-text' }, (found) => ({ contents: moduleText(found.path) }));
    },
  };
}

export function folderTextForVite(): VitePlugin {
  return {
    name: 'folder-text',
    resolveId: (id) => (id.startsWith(PREFIX) ? `\0${id}` : undefined),
    load: (id) => (id.startsWith(`\0${PREFIX}`) ? moduleText(id.slice(1)) : undefined),
  };
}

function moduleText(id: string): string {
  const folder = path.resolve(id.slice(PREFIX.length));
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(
      (entry) =>
        entry.isFile() &&
        !/(^|[/\\])(__pycache__|out|\.jobgraph)([/\\]|$)/.test(path.relative(folder, entry.parentPath)),
    )
    .map((entry) => path.join(entry.parentPath, entry.name))
    .sort()
    .map((file) => [path.relative(folder, file).replaceAll(path.sep, '/'), readFileSync(file, 'utf8')]);
  return `export default ${JSON.stringify(Object.fromEntries(files))};`;
}
