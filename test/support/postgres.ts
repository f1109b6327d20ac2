/** A real PostgreSQL server on loopback, which ends with the process that started it. */
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { installDebianPackages, installUnless, IS_ROOT, serverFolder, startServer } from './server-process';
import { freePort } from './servers';

export interface Postgres {
  port: number;
  /** Of the user `tester`, who owns the database `postgres`. */
  password: string;
  /** The rows of the last statement, with `|` between values. */
  query(sql: string): string[];
  stop(): Promise<void>;
}

const DEBIAN_FOLDER = '/usr/lib/postgresql';
const CONDA_FOLDER = path.join(homedir(), '.cache', 'jobgraph-test-postgresql');

function findPrograms(): string | undefined {
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];
  const folders = [...versions.map((version) => path.join(DEBIAN_FOLDER, version)), CONDA_FOLDER];
  return [...folders.map((folder) => path.join(folder, 'bin')), ...(process.env.PATH ?? '').split(path.delimiter)].find(
    (folder) => ['initdb', 'initdb.exe'].some((name) => existsSync(path.join(folder, name))),
  );
}

/** The folder of PostgreSQL's programs. If they are missing, root installs Debian's, and anyone else conda-forge's. */
async function ensurePostgres(): Promise<string> {
  await installUnless(findPrograms, async () =>
    IS_ROOT
      ? installDebianPackages('postgresql')
      : execFileSync('micromamba', ['create', '-qy', '-p', CONDA_FOLDER, '-c', 'conda-forge', 'postgresql']),
  );
  const programs = findPrograms();
  if (!programs) throw new Error('The tests need PostgreSQL. Install it, and put initdb on the PATH.');
  return programs;
}

export async function startPostgres(): Promise<Postgres> {
  const programs = await ensurePostgres();
  const [port, password] = [await freePort(), randomUUID()];
  const folder = serverFolder('postgres');
  // PostgreSQL refuses to run as root.
  const user = IS_ROOT ? { uid: 65534, gid: 65534 } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  writeFileSync(path.join(folder, 'password'), password);
  const setUp = '-D data -U tester --pwfile=password --auth=scram-sha-256 --no-sync --no-locale -E UTF8';
  execFileSync(path.join(programs, 'initdb'), setUp.split(' '), { ...user, cwd: folder });

  const settings = `-D data -F -h 127.0.0.1 -p ${port} -c unix_socket_directories=`.split(' ');
  const server = [path.join(programs, 'postgres'), ...settings];
  const query = (sql: string): string[] => {
    const args = `-h 127.0.0.1 -p ${port} -U tester -d postgres -XqAt -c`.split(' ');
    const env = { ...process.env, PGPASSWORD: password, PGCLIENTENCODING: 'UTF8' };
    const output = execFileSync(path.join(programs, 'psql'), [...args, sql], { env, encoding: 'utf8' });
    return output.split(/\r?\n/).filter(Boolean);
  };
  const stop = await startServer(server, { folder, user, ready: /ready to accept connections/, stopSignal: 'SIGQUIT' });
  return { port, password, query, stop };
}
