/** The programs that the editor tests need. Each is installed on first use. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { condaPackage } from '../../scripts/python-tools';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const run = promisify(execFile);

const CODE_SERVER_VERSION = '4.114';

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** conda-forge's build brings the Node that it needs and its native modules, which the npm package does not. */
export async function findCodeServer(): Promise<string> {
  if (process.env.CODE_SERVER) return process.env.CODE_SERVER;
  return path.join(await condaPackage('code-server', CODE_SERVER_VERSION), 'bin', 'code-server');
}

/** The system's; else Debian's, which brings the libraries that it needs; else Playwright's. */
export async function findChromium(): Promise<string> {
  const installed = process.env.CHROMIUM ?? CHROMIUM_NAMES.map(onPath).find(Boolean);
  if (installed) return installed;
  // Ubuntu's package only installs a snap.
  const isDebianRoot = process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  return isDebianRoot ? installDebianChromium() : installPlaywrightChromium();
}

async function installDebianChromium(): Promise<string> {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], { env });
  await run('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation'], { env });
  return '/usr/bin/chromium';
}

async function installPlaywrightChromium(): Promise<string> {
  const cli = path.join(ROOT, 'node_modules/playwright-core/cli.js');
  await run(process.execPath, [cli, 'install', '--no-shell', 'chromium']).catch((cause: unknown) => {
    throw new Error('Chromium could not be downloaded. Install it, or set CHROMIUM to its program.', { cause });
  });
  return chromium.executablePath();
}

let packaged: Promise<string> | undefined;

/** The path of the .vsix, which is built once per test run. */
export function packageExtension(): Promise<string> {
  return (packaged ??= run('npm', ['run', 'package'], { cwd: ROOT }).then(() => path.join(ROOT, 'jobgraph.vsix')));
}

function onPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, program))
    .find((candidate) => existsSync(candidate));
}
