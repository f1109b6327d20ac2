import type { FormatEntry } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { exclusiveOptions, numberOption, requireOption, SAVE_MODES, secretOption, textOption } from './options';

interface Database {
  format: string;
  title: string;
  port: number;
  driver: string;
  merges?: boolean;
}

const connection = (port: number): Fields => ({
  host: textOption('Host', 'The name or address of the server.', { example: 'db.example.com' }),
  port: numberOption('Port', 'The port of the server.', { default: port }),
  database: textOption('Database', 'The database; for Oracle, the service.', { example: 'sales' }),
  user: textOption('User', 'The account to sign in with.'),
  password: secretOption('Password', 'The password of that account.', '${env:DB_PASSWORD}'),
  url: textOption('JDBC URL', 'Replaces host, port and database.', { advanced: true }),
  dbtable: textOption('Table', 'Replaces the path.', { advanced: true }),
  driver: textOption('Driver class', 'Replaces the usual JDBC driver.', { advanced: true }),
});

const READ_OPTIONS: Fields = {
  query: textOption('Query', "A SELECT, in the database's own SQL, to read in place of the table."),
  partitionColumn: textOption('Split by', 'A number or date column by which to read in parallel.', { advanced: true }),
  lowerBound: textOption('Split from', 'About the lowest value of that column. It filters nothing.', {
    advanced: true,
  }),
  upperBound: textOption('Split to', 'About the highest value of that column. It filters nothing.', { advanced: true }),
  numPartitions: numberOption('Connections', 'How many parts to read at once.', { advanced: true }),
  fetchsize: numberOption('Fetch size', 'Rows fetched in one round trip.', { default: 10000, advanced: true }),
};

const WRITE_OPTIONS: Fields = {
  batchsize: numberOption('Batch size', 'Rows sent in one round trip.', { default: 1000, advanced: true }),
  numPartitions: numberOption('Connections', 'The most connections to write with at once.', { advanced: true }),
  createTableColumnTypes: textOption('Column types', 'Types for the columns of a new table.', {
    example: 'name VARCHAR(80)',
    advanced: true,
  }),
};

const database = ({ format, title, port, driver, merges }: Database): FormatEntry => ({
  format,
  title,
  help: `A table of a ${title} database, through JDBC. A write changes the table in one transaction.`,
  location: 'name',
  pathLabel: 'Table',
  pathExample: 'sales.orders',
  modes: merges ? [...SAVE_MODES, 'merge'] : SAVE_MODES,
  supportsPartitions: false,
  readOptions: { ...connection(port), ...READ_OPTIONS },
  writeOptions: { ...connection(port), ...WRITE_OPTIONS },
  validate: (values) => [
    ...requireOption(values, ['url', 'host'], 'Set the options host and database, or url.'),
    ...exclusiveOptions(values, ['query', 'partitionColumn']),
  ],
  packages: { spark4: [driver], spark3: [driver] },
  reader: 'read_jdbc',
  target: 'JdbcTarget',
});

export const databases: FormatEntry[] = [
  { format: 'postgresql', title: 'PostgreSQL', port: 5432, driver: 'org.postgresql:postgresql:42.7.15', merges: true },
  { format: 'mysql', title: 'MySQL', port: 3306, driver: 'com.mysql:mysql-connector-j:9.7.0', merges: true },
  {
    format: 'mariadb',
    title: 'MariaDB',
    port: 3306,
    driver: 'org.mariadb.jdbc:mariadb-java-client:3.5.11',
    merges: true,
  },
  { format: 'sqlserver', title: 'SQL Server', port: 1433, driver: 'com.microsoft.sqlserver:mssql-jdbc:13.6.2.jre11' },
  { format: 'oracle', title: 'Oracle', port: 1521, driver: 'com.oracle.database.jdbc:ojdbc11:23.26.4.0.0' },
].map(database);
