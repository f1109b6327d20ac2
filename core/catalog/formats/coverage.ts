/** Which formats the project's tests run against the real store, and on what. docs/reference/coverage.md shows it. */

const FILES_AND_TABLES = 'csv json excel parquet orc avro xml txt binary view delta iceberg'.split(' ');
const SERVERS = ['postgresql', 'mysql', 'mariadb', 'kafka', 'mongodb'];

export const TESTED_FORMATS = {
  local: [...FILES_AND_TABLES, ...SERVERS],
  connect: [...FILES_AND_TABLES, ...SERVERS],
  managed: ['csv', 'json', 'xml', 'view', 'delta'],
  submit: ['csv', 'json', 'excel', 'delta'],
  yarn: ['csv', 'json', 'delta'],
  spark3: ['csv', 'json', 'parquet', 'txt', 'binary', 'delta', 'iceberg', 'hudi'],
};

export const hasBeenRun = (format: string): boolean =>
  Object.values(TESTED_FORMATS).some((formats) => formats.includes(format));

export const NEVER_RUN = 'Never run against the real store.';
