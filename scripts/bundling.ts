import { readFile, writeFile } from 'node:fs/promises';
import type { BuildOptions, Plugin } from 'esbuild';
import { folderTextForEsbuild } from './folder-text.mts';

const common: BuildOptions = { bundle: true, logLevel: 'warning', plugins: [folderTextForEsbuild()] };

/**
 * V8 keeps a bundle's text, at twice the size if it has one character past Latin-1. esbuild escapes all but those in
 * regular expressions, where an escape means the same, and in tagged templates, which so have to become strings.
 */
const oneByteText: Plugin = {
  name: 'one-byte-text',
  setup(build) {
    Object.assign(build.initialOptions, { metafile: true, supported: { 'template-literal': false } });
    const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    build.onEnd(async ({ metafile }) => {
      for (const file of Object.keys(metafile?.outputs ?? {}).filter((name) => name.endsWith('.js')))
        await writeFile(file, (await readFile(file, 'utf8')).replace(/[\u0080-\uffff]/g, escaped));
    });
  },
};

export const forNode: BuildOptions = {
  ...common,
  plugins: [folderTextForEsbuild(), oneByteText],
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's CommonJS build loads its parts in a way that a bundler cannot follow.
  mainFields: ['module', 'main'],
  external: ['vscode'],
};

export const forBrowser: BuildOptions = {
  ...common,
  platform: 'browser',
  target: 'es2022',
  format: 'iife',
  loader: { '.ttf': 'file' },
  define: { 'process.env.NODE_ENV': '"production"' },
};
