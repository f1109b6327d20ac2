/** The programs that the editor tests need. Each is installed on first use. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const run = promisify(execFile);

const CODE_SERVER_VERSION = '4.114';

export async function findCodeServer(): Promise<string> {
  if (process.env.CODE_SERVER) return process.env.CODE_SERVER;
  const cache = process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache');
  const prefix = path.join(cache, 'jobgraph-tests', `code-server-${CODE_SERVER_VERSION}`);
  const marker = path.join(prefix, 'installed');
  if (!existsSync(marker)) {
    if (!onPath('micromamba')) throw new Error('Install micromamba, or set CODE_SERVER to a code-server program.');
    await rm(prefix, { recursive: true, force: true });
    await run('micromamba', ['create', '-qy', '-p', prefix, '-c', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`]);
    await writeFile(marker, '');
  }
  return path.join(prefix, 'bin', 'code-server');
}

export async function findChromium(): Promise<string> {
  const installed = process.env.CHROMIUM ?? onPath('chromium');
  if (installed) return installed;
  if (!onPath('apt-get') || process.getuid?.() !== 0) {
    throw new Error('Install Chromium (on Debian: sudo apt-get install chromium), or set CHROMIUM to its program.');
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], { env });
  await run('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation'], { env });
  return '/usr/bin/chromium';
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
