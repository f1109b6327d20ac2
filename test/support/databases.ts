/** PostgreSQL, MariaDB and MySQL behind one face. Each starts on first use. */
import { randomUUID } from 'node:crypto';
import { startMysql } from './mysql';
import { startPostgres } from './postgres';
import { shared } from './server-process';

export const DATABASES = ['postgresql', 'mariadb', 'mysql'] as const;
export type DatabaseFormat = (typeof DATABASES)[number];

export interface Schema {
  name: string;
  /** In this schema. The rows have `|` between values, and nothing for NULL. A name may stand in double quotes. */
  query(sql: string): string[];
  tables(): string[];
  /** The fields of a source or destination for one of its tables. */
  node(table: string, values?: object, options?: object): object;
  secrets: Record<string, string>;
}

const SERVERS = {
  postgresql: shared(startPostgres),
  mariadb: shared(() => startMysql('mariadb')),
  mysql: shared(() => startMysql('mysql')),
};

export async function newSchema(format: DatabaseFormat): Promise<Schema> {
  const [server, name] = [await SERVERS[format](), `test_${randomUUID().slice(0, 8)}`];
  const [database, enter] =
    format === 'postgresql'
      ? ['postgres', `SET client_min_messages = warning; SET search_path = ${name}`]
      : ['sales', `USE ${name}`];
  server.query(`CREATE SCHEMA ${name}${format === 'postgresql' ? '' : ' CHARACTER SET utf8mb4'}`);
  const query = (sql: string) => server.query(`${enter}; ${sql}`).map((row) => row.replaceAll(/\bNULL\b/g, ''));
  const secret = `${format.toUpperCase()}_PASSWORD`;
  const signIn = { host: '127.0.0.1', port: server.port, database, user: 'tester', password: `\${env:${secret}}` };
  return {
    name,
    query,
    tables: () => query(`SELECT table_name FROM information_schema.tables WHERE table_schema = '${name}'`).sort(),
    node: (table, values, options) => ({
      format,
      path: `${name}.${table}`,
      ...values,
      options: { ...signIn, ...options },
    }),
    secrets: { [secret]: server.password },
  };
}
