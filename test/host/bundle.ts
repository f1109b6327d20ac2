import path from 'node:path';
import { build } from 'esbuild';
import { forNode } from '../../scripts/bundling';

/** The suite as one file inside the extension's folder, where the extension host gives it the `vscode` module. */
export async function bundleSuite(): Promise<string> {
  const outfile = path.resolve('.scratch/host/suite.js');
  await build({ ...forNode, entryPoints: ['test/host/suite.ts'], outfile });
  return outfile;
}
