import type { BuildOptions } from 'esbuild';
import { folderTextForEsbuild } from './folder-text.mts';

const common: BuildOptions = { bundle: true, logLevel: 'warning', plugins: [folderTextForEsbuild()] };

export const forNode: BuildOptions = {
  ...common,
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
