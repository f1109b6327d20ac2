/** npm's `prepare` step. It builds, and makes up for two faults of `npm install --global` from a git URL. */
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';

function npm(...args) {
  const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'project' };
  execFileSync(process.execPath, [process.env.npm_execpath, '--prefix', '.', ...args], {
    env,
    stdio: ['ignore', 2, 2],
  });
}

// npm passes --global on to the install that prepares its temporary clone, which so gets no build tools...
if (!existsSync('node_modules/esbuild')) npm('install', '--include=dev', '--ignore-scripts', '--no-save', '--no-audit');

// ...and links the clone where the package is about to be unpacked, so that it would be deleted with the clone.
const isTemporaryClone = process.env._PACOTE_NO_PREPARE_ !== undefined;
const lib = process.platform === 'win32' ? '' : 'lib';
const installed = path.join(process.env.npm_config_global_prefix ?? '', lib, 'node_modules', 'jobgraph');
if (
  isTemporaryClone &&
  existsSync(installed) &&
  lstatSync(installed).isSymbolicLink() &&
  realpathSync(installed) === realpathSync('.')
) {
  unlinkSync(installed);
  mkdirSync(installed);
}

npm('run', 'build');
