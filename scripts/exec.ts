/** Runs a script that imports the product, whose `folder-text:` modules exist only in a bundle. */
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { build } from 'esbuild';
import { forNode } from './bundling';

const [entry = '', ...rest] = process.argv.slice(2);
const outfile = path.join('.scratch', `${entry.replace(/\W+/g, '-')}.cjs`);

void build({ ...forNode, entryPoints: [entry], outfile, external: ['esbuild', 'playwright-core', 'vscode'] }).then(
  () => {
    process.exitCode = spawnSync(process.execPath, [outfile, ...rest], { stdio: 'inherit' }).status ?? 1;
  },
);
