/** The one page that says what has been run. Update it with `npx vitest run --project unit -u`. */
import { expect, test } from 'vitest';
import { TESTED_FORMATS } from '../../core/catalog/formats/coverage';
import { FORMATS } from '../../core/catalog/formats/formats';

const KINDS: [title: string, formats: string[], onS3?: true][] = [
  ['Local', TESTED_FORMATS.local, true],
  ['Spark Connect', TESTED_FORMATS.connect, true],
  ['spark-submit', TESTED_FORMATS.submit],
  ['Spark 3.5', TESTED_FORMATS.spark3],
  ['YARN', TESTED_FORMATS.yarn],
  ['Kubernetes', []],
  ['Databricks’ limits', TESTED_FORMATS.managed],
  ['Databricks', []],
];

const NOTES = [
  'Local, Spark Connect and spark-submit are Spark 4.1. Spark 3.5 is local, on Python 3.9. A standalone master and worker run a few jobs too.',
  'YARN is Hadoop 3.4 on one node, with Spark 4.1 in client and in cluster mode. It has no Kerberos.',
  'No job has run on Kubernetes. Real spark-submit and kubectl submit one, fetch its log and cancel it against an imitation of the API server.',
  'Databricks’ limits are those of serverless compute and Unity Catalog, as a proxy imitates them before a real Spark 4.0 Connect server. No real workspace, Glue or EMR has been run.',
  'The servers are PostgreSQL 15, MySQL 9.6, MariaDB 10.11, Kafka 4.1, MongoDB 8.0 and, for S3, SeaweedFS 4.18. None uses TLS, and Kafka and MongoDB ask for no login.',
  'On S3 the tests read and write CSV, Parquet, Delta and Iceberg. No test runs HDFS, Amazon’s own S3, or Azure’s or Google’s stores.',
  'Iceberg has been run only with tables in folders, never with a Hive metastore or a REST catalog.',
  'SQL Server and Oracle share PostgreSQL’s code, with their own URL and transaction statements. For the other formats that have never been run, the tests check only what is handed to the connector. Their jars, and Hudi’s for Spark 4, have never been fetched.',
  'Everything runs on Linux, and the extension in code-server. The code is written for macOS, Windows and desktop VS Code too, and has never been run there.',
];

const row = (...cells: string[]): string => `| ${cells.join(' | ')} |`;
const cell = (isTested?: boolean): string => (isTested ? 'tested' : '—');

test('the table of what has been run', async () => {
  const table = [
    row('Format', ...KINDS.map(([title]) => title)),
    row('---', ...KINDS.map(() => '---')),
    ...FORMATS.map(({ format }) => row(`\`${format}\``, ...KINDS.map(([, formats]) => cell(formats.includes(format))))),
    row('Paths on S3', ...KINDS.map(([, , onS3]) => cell(onS3))),
  ];
  const page = [
    '# What has been run',
    'Generated from the catalog. Where it says tested, `npm test` or `npm run test:full` runs the format against the real store. A dash means that no test does, and a row of dashes that the format has **never been run**.',
    table.join('\n'),
    NOTES.map((note) => `- ${note}`).join('\n'),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/reference/coverage.md');
});
