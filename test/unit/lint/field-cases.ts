import { MAX_NODES } from '../../../core/model/job';
import { MAX_FILE_CHARACTERS, MAX_NESTING } from '../../../core/syntax/json-document';
import { flow, jobText, OUTPUT, SIDE, SOURCE } from '../../support/lint';
import { chain } from '../../support/projects';
import { workbook } from '../../support/workbook';
import { filter, NOT_NULL, output, transforms, type DiagnosticCases } from './diagnostic-case';

const notes = (count: number) => Array.from({ length: count }, (_, index) => ({ id: `n${index}`, type: 'note' }));
const params = (day: object, name = 'day') =>
  flow({ top: { params: { [name]: { ...day } } }, transforms: [filter('day > {day}')] });
const merge = { mode: 'merge' };
const intoDatabase = (values: object) =>
  output({ ...merge, format: 'mariadb', merge_keys: ['id'], options: { host: 'db' }, ...values });
const csv = (path: string, source = {}) => flow({ source: { format: 'csv', path, schema: undefined, ...source } });
const sheet = (options: object) => csv('book.xlsx', { format: 'excel', options });
const REPORT = { format: 'csv', path: 'report.csv' };
const database = (options: object) =>
  flow({ source: { format: 'postgresql', path: 't', options: { host: 'h', ...options } } });

/** The files that the cases read. */
export const CASE_FILES = {
  'steps.py': 'def scale(df, factor):\n    return df\n',
  'exports/day_01.csv': 'id\n1\n',
  'book.xlsx': workbook({ Orders: [['Sales of May'], [], ['id', 'name']], Notes: [['id']] }),
  'reader.job.json': chain('lake/shared', [{ type: 'filter', condition: 'qty > 0' }], 'lake/read'),
  'nested.json': '{ "id": { "part": 1 } }',
  'indexed.csv': ',name,city\nx,y,z\nu,v,w\n',
};

const declaring = (schema: string, path = 'exports/day_01.csv', options = {}): string =>
  flow({ source: { format: path.replace(/.*\./, ''), path, schema, options } });

export const FIELD_CASES: DiagnosticCases = {
  'schema-mismatch': {
    fires: [
      { text: declaring('`i d` INT'), at: '`i d`', says: 'Its columns are id.', fixedHas: '"id INT"' },
      { text: declaring('id STRING, qty INT', 'nested.json'), at: 'qty', says: 'all NULL' },
      { text: declaring('id INT', 'nested.json'), at: 'id', says: 'cannot be read as int' },
    ],
    silent: [
      declaring('ID BIGINT'),
      declaring('other INT', 'exports/day_02.csv'),
      declaring('other INT', 'exports/day_01.csv', { header: false }),
      declaring('id MAP<STRING, INT>', 'nested.json'),
    ],
  },
  'breaks-reader': {
    fires: [
      {
        text: flow({ transforms: [{ type: 'rename', mappings: { qty: 'units' } }], output: { path: 'lake/shared' } }),
        at: 'qty',
        says: 'without "qty", which is read by node "s1" of reader.job.json',
      },
      { text: flow({ source: { schema: 'id INT' }, output: { path: 'lake/shared' } }), at: '"lake/shared"' },
    ],
    silent: [flow({ transforms: [{ type: 'drop', columns: ['name'] }], output: { path: 'lake/shared' } })],
  },
  syntax: {
    fires: [
      { text: flow().replace('"test",', '"test"'), at: '"nodes"', fixedHas: '"test",' },
      { text: flow().replace('},', '}'), at: '{', fixedHas: '}, {' },
      { text: flow().replace('"data/in"', '"data/in'), at: '"data/in,', says: 'double quote' },
    ],
    silent: [`// A comment\n${flow().replace('" }\n', '", },\n')}`],
  },
  'too-large': {
    fires: [
      { text: jobText(notes(MAX_NODES + 1)), at: '{', says: 'Split it' },
      { text: ' '.repeat(MAX_FILE_CHARACTERS + 1), at: ' ' },
      { text: '['.repeat(100_000), at: '[', says: `${MAX_NESTING} levels` },
    ],
    silent: [flow({ beside: notes(MAX_NODES - 2) })],
  },
  'newer-version': {
    fires: [{ text: flow({ top: { version: 2, novel: true } }), at: '2' }],
    silent: [flow({ top: { version: undefined } })],
  },
  'not-a-job': {
    fires: [
      { text: '[]', at: '[]' },
      { text: '{ "name": "a", "input": { "format": "csv" }, "output": {} }', at: '{', says: 'import' },
    ],
    silent: [flow({ top: { $schema: './job.schema.json' } })],
  },
  'duplicate-key': {
    fires: [
      {
        text: flow().replace('"path": "lake', '"path": "old", "path": "lake'),
        at: '"path"',
        fixedHas: '"delta", "path": "lake/out"',
      },
      { text: flow().replace('"name"', '"name": "a",\n  "name"'), at: '"name"', fixedHas: '1,\n  "name": "test"' },
      {
        text: flow().replace('"name"', '"name": "a", // old, or not\n  // agreed\n  "name"'),
        at: '"name"',
        fixedHas: '1,\n  // old, or not\n  // agreed\n  "name": "test"',
      },
    ],
    silent: [transforms({ type: 'rename', mappings: { id: 'type' } })],
  },
  'unknown-type': {
    fires: [
      { text: transforms({ type: 'fitler', condition: 'id > 0' }), at: '"fitler"', fixedHas: '"filter"' },
      { text: flow({ source: { type: 'Source' } }), at: '"Source"', fixedHas: '"source"' },
      { text: output({ type: 'sink' }), at: '"sink"', fixedHas: '"destination"' },
      { text: transforms({ type: 'not_null', columns: ['id'] }), at: '"not_null"', fixedHas: '"rule": "not_null"' },
    ],
    silent: [transforms({ type: 'distinct' })],
  },
  'unknown-field': {
    fires: [
      { text: transforms({ type: 'filter', condtion: 'id > 0' }), at: '"condtion"', fixedHas: '"condition": "id > 0"' },
      { text: output({ input: undefined, imput: 'src' }), at: '"imput"', fixedHas: '"input": "src"' },
      { text: output({ ...merge, mergeKeys: ['id'] }), at: '"mergeKeys"', fixedHas: '"merge_keys"' },
      { text: transforms({ type: 'rule', rule: 'unique', colums: ['id'] }), at: '"colums"', fixedHas: '"columns"' },
      { text: flow().replace('"nodes"', '"Nodes"'), at: '"Nodes"', fixedHas: '"nodes"' },
      { text: flow().replace('"type": "source"', '"Type": "source"'), at: '"Type"', fixedHas: '"type": "source"' },
      { text: flow().replace('"id": "src"', '"ID": "src"'), at: '"ID"', fixedHas: '"id": "src"' },
      { text: flow({ source: { format: 'csv', sep: ';' } }), at: '"sep"', fixedHas: '"options": { "sep": ";" }' },
      {
        text: flow({ source: { format: 'csv', sep: ',', options: { sep: ';' } } }),
        at: '"sep"',
        says: 'has it already',
        fixedHas: '"sep": ";"',
      },
      { text: flow({ source: { muted: true } }), at: '"muted"', fixedHas: '"data/in"' },
      { text: params({ typ: 'date' }), at: '"typ"', fixedHas: '"type": "date"' },
      { text: flow({ source: { constructor: 1 } }), at: '"constructor"', fixedHas: '"src"' },
    ],
    silent: [
      flow({ source: { options: { anyOptionOfSpark: 1 } } }),
      transforms({ type: 'filter', muted: true, bogus: 1 }),
    ],
  },
  'required-field': {
    fires: [
      { text: transforms({ type: 'filter' }), at: '"s1"', fixedHas: '"condition": ""', leaves: ['required-field'] },
      { text: transforms(filter(' ')), at: '" "' },
      {
        text: transforms({ type: 'rule', rule: 'invalid_count', column: 'id', must_be: '0', valid_values: [] }),
        at: '[]',
      },
      { text: output({ id: undefined }), at: '{', fixedHas: '"id": "destination"' },
      { text: output({ type: undefined }), at: '"out"', fixedHas: '"type": ""', leaves: ['required-field'] },
      { text: output({ format: '' }), at: '""' },
      { text: transforms({ type: 'rule', rule: 'not_null' }), at: '"s1"' },
      {
        text: transforms({ type: 'quality_gate', rules: [{ rule: 'max', column: 'id' }] }),
        at: '{',
        says: 'must_be',
        fixedHas: 'must_be',
        leaves: ['required-field'],
      },
      { text: flow({ source: { format: 'kafka' } }), at: '"src"', says: 'bootstrap_servers' },
    ],
    silent: [
      transforms({ type: 'fill_na', value: '' }),
      flow({ transforms: [{ type: 'join', with: 'side', how: 'cross' }], beside: [SIDE] }),
    ],
  },
  'invalid-value': {
    fires: [
      { text: output({ ...REPORT, single_file: true, mode: 'append' }), at: '"append"', says: 'written whole' },
      { text: intoDatabase({ merge_condition: 'T.id = S.id' }), at: '"T.id = S.id"', says: 'MariaDB cannot run' },
      {
        text: intoDatabase({ mode: 'overwrite', merge_keys: undefined, replace_where: 'id > 1' }),
        at: '"id > 1"',
        says: 'cannot replace some rows',
      },
      {
        text: output({ format: 'iceberg', partition_by: ['bucket(4, id)'] }),
        at: '"bucket(4, id)"',
        says: 'replace_where',
      },
      { text: transforms({ type: 'sample', fraction: 10 }), at: '10', says: 'write 0.1' },
      { text: transforms({ type: 'repartition', columns: ['id'], coalesce: true }), at: 'true', says: 'Remove one' },
      {
        text: transforms({ type: 'rule', rule: 'missing_count', column: 'id', must_be: '< 5%' }),
        at: '"< 5%"',
        says: '_percent',
      },
      { text: output({ options: { CheckpointLocation: 'marks' } }), at: '"marks"', says: 'incremental' },
      { text: flow({ source: { options: { maxFilesPerTrigger: 5 } } }), at: '5', says: 'incremental' },
      { text: flow({ source: { path: 'https://example.com/a' } }), at: '"https://example.com/a"', says: 'Download' },
      { text: output({ mode: 'apend' }), at: '"apend"', fixedHas: '"append"' },
      { text: output({ mode: 'mrege', merge_keys: ['id'] }), at: '"mrege"', fixedHas: '"merge"' },
      { text: output({ mode: null }), at: 'null', fixedHas: '"src" }' },
      { text: output({ format: ' csv ' }), at: '" csv "', fixedHas: '"csv"' },
      { text: output({ columns: 'id, qty' }), at: '"id, qty"', fixedHas: '["id", "qty"]' },
      { text: output({ columns: ['id', ''] }), at: '""', fixedHas: '["id"]' },
      { text: output({ path: 'out\new\table' }), at: '"out\\new\\table"', fixedHas: '"out/new/table"' },
      { text: output({ path: 'out ' }), at: '"out "', fixedHas: '"path": "out"' },
      { text: flow({ top: { version: '1' } }), at: '"1"', fixedHas: '"version": 1' },
      {
        text: flow({ top: { params: { day: '2026-01-01' } }, transforms: [filter('day > {day}')] }),
        at: '"2026-01-01"',
        fixedHas: '{ "default": "2026-01-01" }',
      },
      { text: transforms({ ...filter('id > 0'), muted: 'true' }), at: '"true"', fixedHas: '"muted": true' },
      { text: transforms({ type: 'limit', count: -1 }), at: '-1' },
      { text: transforms({ type: 'limit', count: 1.5 }), at: '1.5' },
      {
        text: transforms({ type: 'fill_na', value: 1 }).replace('"value": 1', '"value": 12345678901234567891'),
        at: '12345678901234567891',
      },
      { text: transforms({ ...NOT_NULL, rule: 'notnull' }), at: '"notnull"', fixedHas: '"not_null"' },
      {
        text: transforms({ type: 'rule', rule: 'regex', column: 'name', pattern: '\bx' }),
        at: '"\\bx"',
        fixedHas: '"\\\\bx"',
      },
      { text: transforms({ type: 'rule', rule: 'max', column: 'id', must_be: 'small' }), at: '"small"' },
      { text: flow().replace('"nodes": [', '"nodes": [7,'), at: '7' },
      { text: flow({ top: { nodes: undefined } }).replace(/"nodes": \[[^]*\]/, '"nodes": 7'), at: '7' },
    ],
    silent: [
      output({ mode: 'Append', format: 'DELTA' }),
      transforms({ type: 'rule', rule: 'range', column: 'id', max: 1e20 }),
      transforms({ type: 'fill_na', value: { name: '' } }),
    ],
  },
  'invalid-param': {
    fires: [
      { text: params({ type: 'date', default: '31/01/2026' }), at: '"31/01/2026"' },
      { text: params({ type: 'date', default: '2026-02-30' }), at: '"2026-02-30"', says: 'no such day' },
      { text: params({ type: 'integer', default: 1.5 }), at: '1.5' },
      {
        text: flow({ top: { params: { 'first day': {} } } }),
        at: '"first day"',
        fixedHas: '"first_day"',
        leaves: ['unused-param'],
      },
    ],
    silent: [
      params({ type: 'integer', default: '7' }),
      params({ type: 'timestamp', default: '2026-01-31T10:00:00Z' }),
      params({ type: 'string', default: '' }),
    ],
  },
  'unused-field': {
    fires: [{ text: output({ mode: 'append', merge_keys: ['id'] }), at: '"merge_keys"', fixedHas: '"append" }' }],
    silent: [transforms({ type: 'rule', rule: 'not_null', column: 'id' }), flow({ source: { skip_rows: 0 } })],
  },
  'folder-named-as-file': {
    fires: [{ text: output(REPORT), at: '"report.csv"', fixedHas: '"single_file": true' }],
    silent: [{ single_file: false }, { mode: 'append' }, { partition_by: ['day'] }].map((more) =>
      output({ ...REPORT, ...more }),
    ),
  },
  'excel-title': {
    fires: [{ text: sheet({}), at: '"book.xlsx"', says: 'row 3', fixedHas: '"headerRow": 3' }],
    silent: [sheet({ sheet: 'notes' }), sheet({ range: 'A3:B' }), sheet({ header: false })],
  },
  'unknown-sheet': {
    fires: [{ text: sheet({ sheet: 'Notse' }), at: '"Notse"', says: '"Orders" and "Notes"', fixedHas: '"Notes"' }],
    silent: [sheet({ sheet: 'NOTES' }), sheet({ sheet: '${env:SHEET}' })],
  },
  'misspelled-path': {
    fires: [
      { text: csv('indexd.csv'), at: '"indexd.csv"', says: 'mean "indexed.csv"', fixedHas: '"indexed.csv"' },
      { text: csv('Indexed.CSV'), at: '"Indexed.CSV"', fixedHas: '"indexed.csv"' },
      { text: csv('indexed'), at: '"indexed"', fixedHas: '"indexed.csv"' },
      { text: csv('./export/day_01.csv'), at: '"./export/day_01.csv"', fixedHas: '"./exports/day_01.csv"' },
    ],
    silent: ['exports/day_02.csv', 'export/other.csv', 'absent.csv', 'indexd*.csv', 's3a://indexd.csv'].map((path) =>
      csv(path),
    ),
  },
  'misspelled-option': {
    fires: [
      {
        text: flow({ source: { format: 'csv', options: { infer_schema: false } } }),
        at: '"infer_schema"',
        fixedHas: '"inferSchema"',
      },
    ],
    silent: [flow({ source: { format: 'csv', options: { INFERSCHEMA: false, nanValue: 'x', lineSep: '\n' } } })],
  },
  'plain-secret': {
    fires: [
      { text: database({ password: 'hunter2' }), at: 'hunter2', fixedHas: '"${env:SRC_PASSWORD}"' },
      { text: database({ user: '${env:SRC_PASSWORD}', password: 'x' }), at: 'x', fixedHas: '"${env:SRC_PASSWORD_2}"' },
      { text: database({ password: 1234 }), at: '1234', fixedHas: '"${env:SRC_PASSWORD}"' },
      {
        text: database({ url: 'jdbc:postgresql://h/d?password=hunter2&ssl=true' }),
        at: 'hunter2',
        fixedHas: 'password=${env:SRC_PASSWORD}&ssl',
      },
      {
        text: flow({ source: { path: 'ftp://me:hunter2@h/in' } }),
        at: 'hunter2',
        fixedHas: 'me:${env:SRC_PASSWORD}@h',
      },
      {
        text: flow({ top: { spark: { configs: { 'fs.s3a.secret.key': 'abc' } } } }),
        at: 'abc',
        fixedHas: '${env:SPARK_SECRET_KEY}',
      },
    ],
    silent: [
      database({ password: '${env:PW}', url: 'jdbc:postgresql://h:5432/d' }),
      transforms(filter("name = 'password=x'")),
    ],
  },
  'merge-keys': {
    fires: [
      { text: output(merge), at: '"merge"', fixedHas: '"merge", "merge_keys": ["id"]' },
      { text: output({ ...merge, merge_keys: [] }), at: '[]', fixedHas: '["id"]' },
      {
        text: flow({ output: merge, source: { schema: undefined } }),
        at: '"merge"',
        fixedHas: '"merge_keys": []',
        leaves: ['merge-keys'],
      },
      {
        text: flow({ output: merge, transforms: [{ type: 'rule', rule: 'unique', columns: ['name', 'day'] }] }),
        at: '"merge"',
        fixedHas: '"merge_keys": ["name", "day"]',
      },
      {
        text: flow({ output: merge, transforms: [{ type: 'drop_duplicates', columns: ['name'] }] }),
        at: '"merge"',
        fixedHas: '"merge_keys": ["name"]',
      },
      {
        text: flow({
          output: merge,
          source: { schema: undefined },
          transforms: [{ type: 'join', with: 'side', on: 'name' }],
          beside: [{ ...SIDE, schema: undefined }],
        }),
        at: '"merge"',
        fixedHas: '"merge_keys": ["name"]',
      },
      {
        text: output({ ...merge, options: { merge_keys: ['id'] } }),
        at: '"merge_keys"',
        fixedHas: '"merge", "merge_keys": ["id"] }',
      },
      {
        text: output({ ...merge, options: { merge_keys: 'id, day', merge_condition: 'T.id > 0' } }),
        at: '"merge_keys"',
        fixedHas: '["id", "day"], "merge_condition"',
      },
      { text: output({ merge_keys: ['id'] }), at: '"merge_keys"', says: 'overwritten', fixedHas: '"mode": "merge"' },
    ],
    silent: [output({ ...merge, merge_keys: ['id'] })],
  },
  'merge-format': {
    fires: [
      { text: output({ ...merge, format: 'parquet' }), at: '"merge"', fixedHas: '"delta"', leaves: ['merge-keys'] },
    ],
    silent: [output({ ...merge, format: 'iceberg', merge_keys: ['id'] }), intoDatabase({ delete_missing: true })],
  },
  'unsupported-mode': {
    fires: [
      {
        text: output({ format: 'kafka', mode: 'ignore', options: { bootstrap_servers: 'h:1' } }),
        at: '"ignore"',
        fixedHas: '"append"',
      },
      { text: output({ format: 'mongodb', mode: 'ignore' }), at: '"ignore"', fixedHas: '"append"' },
      { text: output({ format: 'dynamodb' }), at: '"out"', fixedHas: '"append"' },
    ],
    silent: [output({ mode: 'errorifexists' }), output({ format: 'mongodb', mode: 'overwrite' })],
  },
  'unsafe-overwrite': {
    fires: [
      { text: output({ format: 'csv', path: 's3a://lake/out' }), at: '"s3a://lake/out"', fixedHas: '"delta"' },
      { text: output({ format: 'json', path: 'GS://lake/out' }), at: '"GS://lake/out"', fixedHas: '"delta"' },
    ],
    silent: [
      output({ format: 'csv', path: 's3a://lake/out', allow_unsafe_overwrite: true }),
      output({ format: 'csv', path: 's3a://lake/out', mode: 'append' }),
      output({ format: 'csv', path: 'hdfs://lake/out' }),
      output({ format: 'delta', path: 's3a://lake/out' }),
    ],
  },
  'read-only-format': {
    fires: [{ text: output({ format: 'binary' }), at: '"binary"', fixedHas: '"parquet"' }],
    silent: [flow({ source: { format: 'binary', schema: undefined } })],
  },
  'overwrites-source': {
    fires: ['data/in', './data/x/../in/', 'data', '.', '..'].map((path) => ({
      text: output({ format: 'json', path }),
      at: `"${path}"`,
    })),
    silent: [
      output({ format: 'json', path: 'data/in2' }),
      output({ format: 'json', path: 'data/in', mode: 'append' }),
      flow({ source: { format: 'delta', path: 'lake/out' } }),
    ],
  },
  'duplicate-path': {
    fires: [
      { text: flow({ beside: [{ ...OUTPUT, id: 'again', input: 'src', path: './lake/out/' }] }), at: '"./lake/out/"' },
    ],
    silent: [
      jobText([
        SOURCE,
        ...['a', 'b'].map((host) => ({ ...OUTPUT, id: host, input: 'src', format: 'mysql', options: { host } })),
      ]),
    ],
  },
};
