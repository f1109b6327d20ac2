/** Real MariaDB and MySQL servers on loopback: Debian's MariaDB, and conda-forge's MySQL. */
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { condaPackage } from '../../scripts/python-tools';
import { installDebianPackages, installUnless, IS_ROOT, serverFolder, startServer } from './server-process';
import { freePort } from './servers';

export interface Mysql {
  port: number;
  /** Of the user `tester`, who may do anything. */
  password: string;
  /** The rows of the statements, with `|` between values, in the database `sales`. A name may stand in double quotes. */
  query(sql: string): string[];
  stop(): Promise<void>;
}

interface Programs {
  initialise: string[];
  server: string[];
  client: string;
}

async function mariadb(): Promise<Programs> {
  const [server, client] = ['/usr/sbin/mariadbd', '/usr/bin/mariadb'];
  const isThere = (): boolean => [server, client].every(existsSync);
  if (IS_ROOT) await installUnless(isThere, () => installDebianPackages('mariadb-server-core', 'mariadb-client-core'));
  if (!isThere()) throw new Error('The tests need MariaDB. Install mariadb-server-core and mariadb-client-core.');
  return {
    initialise: ['mariadb-install-db', '--no-defaults', '--skip-test-db'],
    server: [server, '--no-defaults'],
    client,
  };
}

async function mysql(): Promise<Programs> {
  const bin = path.join(await condaPackage('mysql', '9.6.0'), 'bin');
  const server = [path.join(bin, 'mysqld'), '--no-defaults', '--mysqlx=OFF', '--skip-log-bin'];
  return { initialise: [...server, '--initialize-insecure'], server, client: path.join(bin, 'mysql') };
}

export async function startMysql(format: 'mariadb' | 'mysql'): Promise<Mysql> {
  const programs = await (format === 'mariadb' ? mariadb() : mysql());
  const [folder, port, password] = [serverFolder(format), await freePort(), randomUUID()];
  const common = [
    `--datadir=${folder}/data`,
    '--innodb-flush-log-at-trx-commit=0',
    ...(IS_ROOT ? ['--user=root'] : []),
  ];
  const [initialise = '', ...args] = programs.initialise;
  execFileSync(initialise, [...args, ...common], { stdio: 'pipe' });
  const user = `tester@'127.0.0.1'`;
  const setUp = [
    'CREATE DATABASE sales CHARACTER SET utf8mb4',
    `CREATE USER ${user} IDENTIFIED BY '${password}'`,
    `GRANT ALL ON *.* TO ${user} WITH GRANT OPTION`,
  ];
  writeFileSync(path.join(folder, 'set-up.sql'), setUp.map((statement) => `${statement};\n`).join(''));
  const listen = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${folder}/socket`, '--skip-name-resolve'];
  const command = [...programs.server, ...common, ...listen, `--init-file=${folder}/set-up.sql`];
  const stop = await startServer(command, { folder, ready: /ready for connections/ });
  const query = (sql: string): string[] => {
    const signIn = `--no-defaults -h 127.0.0.1 -P ${port} -u tester --default-character-set=utf8mb4 -BN sales`;
    const input = `SET sql_mode = CONCAT(@@sql_mode, ',ANSI_QUOTES'); ${sql}`;
    const env = { ...process.env, MYSQL_PWD: password };
    const output = execFileSync(programs.client, signIn.split(' '), { input, env, encoding: 'utf8' });
    return output.replaceAll('\t', '|').split('\n').filter(Boolean);
  };
  return { port, password, query, stop };
}
