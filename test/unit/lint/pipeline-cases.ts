import type { JsonObject } from '../../../core/syntax/json';
import { CLEAN, INGEST, pipelineText, SCORE } from '../../support/pipeline-texts';
import type { DiagnosticCases } from './diagnostic-case';

const SOUND = pipelineText([INGEST, CLEAN, SCORE]);
const withTop = (top: JsonObject): string => pipelineText([INGEST], top);
const ingest = (values: JsonObject, top?: JsonObject): string => pipelineText([{ ...INGEST, ...values }], top);
const clean = (values: JsonObject, ...more: JsonObject[]): string =>
  pipelineText([INGEST, { ...CLEAN, ...values }, ...more]);
const score = (values: JsonObject): string => pipelineText([{ ...SCORE, ...values }]);
const tidy = (values: JsonObject): string =>
  pipelineText([INGEST, { id: 'tidy', layer: 'bronze', type: 'maintain', ...values }]);
const MERGED = { load: 'merge', merge_keys: ['id'], sequence_by: 'seq' };
const inCatalog = (step: JsonObject): string => pipelineText([INGEST, step], { warehouse: undefined, catalog: 'main' });
const OTHER = { ...CLEAN, id: 'other', table: 'others' };

export const PIPELINE_CASES: DiagnosticCases = {
  'unreadable-pipeline': {
    fires: [
      { text: withTop({ version: 2, novel: 1 }), at: '{', says: 'newer' },
      { text: '[]', at: '[' },
    ],
    silent: [SOUND],
  },
  syntax: {
    fires: [{ text: SOUND.replace('"lake"', '“lake”'), at: '“lake”', fixedHas: '"lake"' }],
    silent: [`// Daily\n${SOUND}`],
  },
  'unknown-diagnostic': {
    fires: [
      {
        text: withTop({ lint: { ignore: ['misspeled-table'] } }),
        at: '"misspeled-table"',
        fixedHas: '"misspelled-table"',
      },
    ],
    silent: [withTop({ lint: { ignore: ['misspelled-table'] } })],
  },
  'duplicate-key': {
    fires: [
      {
        text: SOUND.replace('"layer"', '"layer": "gold", "layer"'),
        at: '"layer"',
        fixedHas: '"ingest", "layer": "bronze"',
      },
    ],
    silent: [SOUND],
  },
  'unknown-field': {
    fires: [
      { text: SOUND.replace('"table"', '"tabel"'), at: '"tabel"', fixedHas: '"table": "orders"' },
      { text: SOUND.replace('"job":', '"jobs":'), at: '"jobs"', fixedHas: '"job": "ingest' },
    ],
    silent: [clean({ comment: 'Why' })],
  },
  'invalid-value': {
    fires: [
      { text: clean({ layer: 'sliver' }), at: '"sliver"', fixedHas: '"silver"' },
      { text: clean({ type: 'SQL' }), at: '"SQL"', fixedHas: '"sql"' },
      { text: clean({ table: 'gold.orders' }), at: '"gold.orders"' },
      { text: score({ version: '2' }), at: '"2"', fixedHas: '"version": 2,' },
      { text: withTop({ catalog: 'main' }), at: '"main"', says: 'one of the two' },
      { text: clean({ retries: 100 }), at: '100' },
      { text: withTop({ alerts: { webhook: '${env:A}', on: ['faild'] } }), at: '"faild"', fixedHas: '["failed"]' },
      { text: tidy({ retain_hours: 167 }), at: '167', says: 'allow_short_retention' },
      { text: tidy({ tables: ['orders', 'lake.orders'] }), at: '"lake.orders"' },
      { text: tidy({ optimize: false, vacuum: false }), at: 'false' },
    ],
    silent: [
      clean({ layer: 'Silver', table: 'silver.orders', retries: 2, retry_delay: 0.5 }),
      tidy({ tables: ['Orders', 'silver', 'gold.*'], retain_hours: 168 }),
      tidy({ retain_hours: 0, allow_short_retention: true }),
    ],
  },
  'required-field': {
    fires: [
      { text: clean({ table: undefined }), at: '"clean"', fixedHas: '"table": ""', leaves: ['required-field'] },
      { text: clean({ query: '' }), at: '""' },
      { text: ingest({ job: '' }), at: '""' },
      { text: withTop({ warehouse: '' }), at: '""', says: 'or a "catalog"' },
    ],
    silent: [withTop({ name: undefined })],
  },
  'invalid-param': {
    fires: [
      { text: withTop({ params: { day: { type: 'date', default: 'today' } } }), at: '"today"' },
      { text: withTop({ params: { 'first day': {} } }), at: '"first day"', fixedHas: '"first_day"' },
    ],
    silent: [withTop({ params: { day: { type: 'date', default: '2026-01-01' } } })],
  },
  'missing-version': {
    fires: [
      { text: score({ version: 7 }), at: '7', fixedHas: '"version": 2' },
      { text: score({ version: undefined }), at: '"score"', fixedHas: '"version": 2' },
      { text: score({ notebook: 'draft.ipynb', version: undefined }), at: '"draft.ipynb"', says: 'Publish' },
    ],
    silent: [score({})],
  },
  'invalid-schedule': {
    fires: [
      { text: withTop({ schedule: { cron: 'daily' } }), at: '"daily"' },
      { text: withTop({ schedule: { cron: '0 3 30 2 *' } }), at: '"0 3 30 2 *"' },
      { text: withTop({ schedule: { cron: '0 3 * * *', timezone: 'Brazil' } }), at: '"Brazil"' },
    ],
    silent: [withTop({ schedule: { cron: '0 3 29 2 *', timezone: 'America/Sao_Paulo' } })],
  },
  'invalid-alerts': {
    fires: [
      ...['hooks.example.com', 'https://example.com/{team}'].map((webhook) => ({
        text: withTop({ alerts: { webhook } }),
        at: `"${webhook}"`,
        fixedHas: '"${env:ALERT_URL}"',
      })),
      {
        text: withTop({ alerts: { webhook: 'https://example.com/a' } }),
        at: '"https://example.com/a"',
        severity: 'warning',
        fixedHas: '"${env:ALERT_URL}"',
      },
    ],
    silent: [withTop({ alerts: { webhook: 'https://example.com/${env:KEY}', on: ['failed', 'late', 'volume'] } })],
  },
  'unknown-cluster': {
    fires: [{ text: ingest({ cluster: 'prdo' }), at: '"prdo"', fixedHas: '"prod"' }],
    silent: [withTop({ cluster: 'prod' })],
  },
  'duplicate-id': {
    fires: [{ text: clean({ id: 'ingest' }), at: '"ingest"', fixedHas: '"ingest_2", "layer": "silver"' }],
    silent: [clean({ id: 'Ingest' })],
  },
  'unknown-step': {
    fires: [{ text: clean({ after: ['ingets'] }), at: '"ingets"', fixedHas: '["ingest"]' }],
    silent: [clean({ after: ['ingest'] })],
  },
  cycle: {
    fires: [
      { text: clean({ after: ['other'] }, { ...OTHER, after: ['clean'] }), at: '["other"]' },
      { text: clean({ after: ['score'] }, SCORE), at: '"score"', fixedHas: '"after": []' },
    ],
    silent: [clean({ after: ['other'] }, OTHER)],
  },
  'missing-file': {
    fires: [{ text: ingest({ job: 'gone.job.json' }), at: '"gone.job.json"' }],
    silent: [ingest({ job: './ingest.job.json' })],
  },
  'broken-job': {
    fires: [{ text: ingest({ job: 'broken.job.json' }), at: '"broken.job.json"', says: 'merge_keys' }],
    silent: [SOUND],
  },
  'unrunnable-notebook': {
    fires: [{ text: score({ notebook: 'shell.ipynb', version: 1 }), at: '1', says: 'python_packages' }],
    silent: [score({})],
  },
  'quoted-column': {
    fires: [
      { text: clean({ query: 'SELECT sum("id") AS n FROM bronze.orders' }), at: '\\"id\\"', fixedHas: 'sum(id)' },
    ],
    silent: [clean({ query: 'SELECT id FROM bronze.orders WHERE name = "paid"' })],
  },
  'null-comparison': {
    fires: [
      { text: clean({ query: 'SELECT id FROM bronze.orders WHERE id <> NULL' }), at: '<> NULL', fixedHas: 'IS NOT' },
    ],
    silent: [SOUND],
  },
  'invalid-pattern': {
    fires: [
      { text: clean({ query: "SELECT id FROM bronze.orders WHERE id RLIKE '[0-9'" }), at: '[', fixedHas: '\\[0-9' },
    ],
    silent: [SOUND],
  },
  'qualify-clause': {
    fires: [
      { text: clean({ query: 'SELECT id FROM bronze.orders QUALIFY rank() OVER (ORDER BY id) = 1' }), at: 'QUALIFY' },
    ],
    silent: [SOUND],
  },
  'outer-join-where': {
    fires: [
      {
        text: clean({ query: 'SELECT a.id FROM bronze.orders a LEFT JOIN bronze.orders b USING (id) WHERE b.qty > 1' }),
        at: 'b.qty',
      },
    ],
    silent: [SOUND],
  },
  'date-pattern': {
    fires: [
      {
        text: clean({ query: "SELECT date_format(day, 'yyyy-mm') FROM bronze.orders" }),
        at: 'yyyy-mm',
        fixedHas: 'yyyy-MM',
      },
    ],
    silent: [SOUND],
  },
  'sql-syntax': {
    fires: [
      { text: clean({ query: 'SELECT id FROM bronze.orders WHERE id > )' }), at: ')' },
      { text: clean({ query: 'DROP TABLE bronze.orders' }), at: '"DROP TABLE bronze.orders"' },
      {
        text: clean({ query: 'SELECT id FROM bronze.orders WHERE name = <run_id>' }),
        at: '<run_id>',
        says: '{run_id}',
        fixedHas: '= {run_id}',
      },
    ],
    silent: [clean({ query: 'WITH a AS (SELECT {run_id} AS run) SELECT * FROM a' })],
  },
  'catalog-in-name': {
    fires: [
      {
        text: inCatalog({ ...CLEAN, query: 'SELECT * FROM `Main`.bronze.orders' }),
        at: '`Main`.',
        fixedHas: 'FROM bronze.orders',
      },
    ],
    silent: [inCatalog({ ...CLEAN, query: 'SELECT * FROM other.bronze.orders, main.raw.orders' })],
  },
  'invalid-for-each': {
    fires: [
      {
        text: ingest({ job: 'needy.job.json', params: { region: 'a' }, for_each: [{ regoin: 'b' }] }),
        at: '"regoin"',
        fixedHas: '{ "region": "b" }',
      },
      { text: clean({ for_each: [{ zone: 1 }] }), at: '"zone"', severity: 'warning' },
      { text: clean({ query: 'SELECT {n}', for_each: [{ n: 1 }, { n: 2 }] }), at: '{', says: 'would erase' },
      { text: clean({ table: '{n}', load: 'append', for_each: [{ n: 'a' }, { n: 'a' }] }), at: '{' },
      { text: clean({ table: '{n}', for_each: [{ n: 'a' }, { n: 'b c' }] }), at: '{' },
    ],
    silent: [
      clean({ table: '{n}', load: 'merge', merge_keys: '{keys}', for_each: [{ n: 'a', keys: ['id'] }] }),
      clean({ table: 'orders_{n}', for_each: [{ n: 1 }, { n: 2 }] }),
      clean({ query: 'SELECT {n}', load: 'append', for_each: [{ n: 1 }, { n: 2 }] }),
    ],
  },
  'missing-param': {
    fires: [
      {
        text: ingest({ job: 'needy.job.json' }),
        at: '"needy.job.json"',
        says: '{region} would',
        fixedHas: '"params": { "region": "" }',
      },
    ],
    silent: [ingest({ job: 'needy.job.json' }, { params: { region: { default: 'south' } } })],
  },
  'duplicate-table': {
    fires: [
      { text: clean({}, { ...OTHER, table: 'ORDERS' }), at: '"ORDERS"' },
      { text: clean({}, { ...OTHER, table: 'orders', load: 'append' }), at: '"orders"', severity: 'warning' },
    ],
    silent: [clean({}, { ...OTHER, layer: 'gold', table: 'orders' })],
  },
  'read-before-write': {
    fires: [
      {
        text: clean({ query: 'SELECT * FROM others' }, OTHER),
        at: '"SELECT * FROM others"',
        fixedHas: '"after": ["other"]',
      },
    ],
    silent: [clean({ query: 'SELECT * FROM silver.orders' })],
  },
  'misspelled-table': {
    fires: [
      ...['SELECT * FROM bronze.odrers', 'SELECT * FROM orders'].map((query) => ({
        text: clean({ query, table: 'clean' }),
        at: `"${query}"`,
        says: 'Did you mean "bronze.orders"?',
      })),
      {
        text: clean({ query: 'SELECT 1', table: 'moved' }, { ...OTHER, query: 'SELECT * FROM bronze.moved' }),
        at: '"SELECT * FROM bronze.moved"',
        says: 'Did you mean "silver.moved"?',
      },
      { text: tidy({ tables: ['odrers'] }), at: '["odrers"]' },
    ],
    silent: ['bronze.shops', 'bronze.orders2', 'silver.orders'].map((table) =>
      clean({ query: `SELECT * FROM ${table}`, table: 'clean' }),
    ),
  },
  'unknown-column': {
    fires: [{ text: clean({ query: 'SELECT qtty FROM bronze.orders' }), at: 'qtty', fixedHas: 'SELECT qty FROM' }],
    silent: [
      'SELECT bronze.orders.qty, spark_catalog.bronze.orders.address.city, bronze.orders.* FROM BRONZE.Orders',
      'SELECT old FROM bronze.orders VERSION AS OF 1',
      'SELECT anything FROM bronze.orders JOIN bronze.shops USING (id)',
    ].map((query) => clean({ query })),
  },
  'keyed-columns': {
    fires: [{ text: clean({ ...MERGED, query: "SELECT 1 AS id, '1' AS seq" }), at: '"seq"', says: 'Cast it' }],
    silent: [clean({ ...MERGED, query: 'SELECT 1 AS id, 1 AS seq' })],
  },
  'ambiguous-column': {
    fires: [
      { text: clean({ query: 'SELECT qty FROM bronze.orders a, bronze.orders b' }), at: 'qty', fixedHas: 'a.qty' },
    ],
    silent: [clean({ query: 'SELECT id FROM bronze.orders a JOIN bronze.orders b USING (id)' })],
  },
  'breaks-reader': {
    fires: [
      {
        text: clean({ query: 'SELECT id FROM bronze.orders', table: 'reported' }),
        at: '"reported"',
        says: 'report.job.json',
      },
    ],
    silent: [clean({ table: 'reported' })],
  },
  'newer-notebook-version': {
    fires: [{ text: score({ version: 1 }), at: '1', fixedHas: '"version": 2' }],
    silent: [score({})],
  },
};
