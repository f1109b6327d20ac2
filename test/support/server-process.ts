/** A server's process, which ends with the process that started it, however that ends, and takes its folder along. */
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { withDefaults } from '../../runner/config/settings';
import { whileInstalling } from '../../runner/setup/install-once';
import { startProcess } from '../../runner/system/processes';

const run = promisify(execFile);

export const IS_ROOT = process.getuid?.() === 0;

interface ServerOptions {
  /** From `serverFolder`. The server runs there. */
  folder: string;
  /** Matches the line that it prints once it takes clients. */
  ready: RegExp;
  user?: { uid: number; gid: number };
  stopSignal?: NodeJS.Signals;
  /** Files that it makes outside its folder. */
  strays?: string[];
}

// Vitest kills its workers, so no exit handler would run. This parent of the server sees its input close instead.
const KEEPER = `
  const [options, program, ...args] = process.argv.slice(1);
  const { folder, user, stopSignal = 'SIGKILL', strays = [] } = JSON.parse(options);
  const server = child_process.spawn(program, args, { ...user, cwd: folder, stdio: ['ignore', 1, 2] });
  process.stdin.resume().on('end', () => server.kill(stopSignal));
  const remove = (place) => fs.rmSync(place, { recursive: true, force: true, maxRetries: 9 });
  server.on('exit', () => process.exit([folder, ...strays].forEach(remove)));
`;

export const serverFolder = (name: string): string => mkdtempSync(path.join(tmpdir(), `jobgraph-${name}-`));

/** Gives the function that stops it. */
export function startServer(command: string[], { ready, ...options }: ServerOptions): Promise<() => Promise<void>> {
  return new Promise((resolve, reject) => {
    const stop = async (): Promise<void> => {
      child.stdin.end();
      await ended;
    };
    const { child, ended } = startProcess([process.execPath, '-e', KEEPER, JSON.stringify(options), ...command], {
      onLine: (line) => ready.test(line) && resolve(stop),
    });
    void ended.then(({ output }) => reject(new Error(`${command[0]} ended early:\n${output.join('\n')}`)));
  });
}

/** Test runs take turns here, so that none finds half of what another is installing. */
export function installUnless(isThere: () => unknown, install: () => Promise<unknown>): Promise<void> {
  return whileInstalling(path.join(withDefaults().cacheFolder, 'test-servers'), {}, async () => {
    if (!isThere()) await install();
  });
}

export async function installDebianPackages(...names: string[]): Promise<void> {
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, maxBuffer: Infinity };
  await run('apt-get', ['update'], options);
  await run('apt-get', ['install', '-y', '--no-install-recommends', ...names], options);
}

/** Starts on the first call. The test files of a project share their modules, and so the server. */
export function shared<Server>(start: () => Promise<Server>): () => Promise<Server> {
  let started: Promise<Server> | undefined;
  return () => (started ??= start());
}
