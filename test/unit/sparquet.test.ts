import { describe, expect, test } from 'vitest';
import { lintJob } from '../../core/diagnostics/lint-job';
import { NO_FILES } from '../../core/model/files';
import { importJob } from '../../core/sparquet/import';
import { asList, asObject, type JsonObject } from '../../core/syntax/json';
import { diskFiles } from '../../runner/system/disk-files';
import { scratchFolder, writeFiles } from '../support/scratch';
import { exportedFrom } from '../support/sparquet';

describe('import from 0.12', () => {
  const imported = async (more: JsonObject): Promise<{ last: JsonObject; notes: string; errors: string[] }> => {
    const spec = {
      name: 'new',
      input: { format: 'delta', path: 'a.b' },
      output: { format: 'delta', path: 'c.d' },
      ...more,
    };
    const { job, notes } = await importJob(JSON.stringify(spec), NO_FILES);
    const { problems } = await lintJob(JSON.stringify(job), NO_FILES);
    const errors = problems.filter(({ severity }) => severity === 'error').map(({ code }) => code);
    return { last: asObject(asList(job.nodes).at(-1)), notes: notes.join('\n'), errors };
  };
  const UPSERT = ['when not matched then insert *', 'WHEN MATCHED\n THEN UPDATE SET *'];
  const merge = (on: string, actions = UPSERT) =>
    imported({ output: { format: 'iceberg', path: 'c.d', mode: 'merge', options: { on, actions } } });

  test.each([
    ['T.id = S.id', ['id'], undefined],
    ['(s.`a b` <=> t.`a b` and T.n == S.N) -- both', ['a b', 'n'], undefined],
    ['T.day BETWEEN 1 AND 2 AND (T.id = S.id) AND T.a = S.b', ['id'], 'T.day BETWEEN 1 AND 2 AND T.a = S.b'],
    ['T.id = S.id AND (T.a = S.a OR T.b = S.b)', ['id'], '(T.a = S.a OR T.b = S.b)'],
  ])('takes the keys out of %s', async (on, keys, condition) => {
    const { last, errors } = await merge(on);
    expect([last.merge_keys, last.merge_condition, last.merge_actions, last.options]).toEqual([
      keys,
      condition,
      undefined,
      undefined,
    ]);
    expect(errors).toEqual([]);
  });

  test('a merge with no key of one name cannot run until it has one, and says so', async () => {
    const { last, notes, errors } = await merge('T.id = S.id OR T.code = S.code');
    expect(last.merge_condition).toBe('T.id = S.id OR T.code = S.code');
    expect(notes).toContain('list it in "merge_keys"');
    expect(errors).toEqual(['merge-keys']);
  });

  test('actions with a star keep ingestion_ts, which the table has', async () => {
    const { last, notes } = await merge('T.id = S.id', ['WHEN NOT MATCHED THEN INSERT *']);
    expect(last).toMatchObject({ input: 'ingestion_ts', merge_actions: ['WHEN NOT MATCHED THEN INSERT *'] });
    expect(notes).not.toContain('not added');
  });

  test.each([
    [
      { format: 'kafka', path: 't', options: { bootstrap_servers: 'b:1', key_column: null } },
      { options: { key_column: '' } },
    ],
    [
      { format: 'iceberg', path: 'c.d', partition_by: ['bucket(16, id)', 'days(at)'] },
      { partition_by: ['bucket(16, id)', 'days(at)'], replace_where: 'true' },
    ],
    [{ format: 'delta', path: 'c.d', options: { replaceWhere: 'day = 1' } }, { replace_where: 'day = 1' }],
    [
      { format: 'orc', path: 'o', partition_by: ['a'], options: { partitionOverwriteMode: 'STATIC' } },
      { replace_where: 'true' },
    ],
  ])('takes the output %j', async (output, fields) => {
    expect(await imported({ output })).toMatchObject({ last: fields, errors: [] });
  });

  test.each([
    { output: { format: 'delta', path: 'c.d', options: { partitionOverwriteMode: 'dynamic' } } },
    {
      spark: { configs: { 'spark.sql.sources.partitionOverwriteMode': 'DYNAMIC' } },
      output: { format: 'iceberg', path: 'c.d', mode: 'overwrite' },
    },
  ])('an overwrite of partitions that it does not name is refused: %j', async (spec) => {
    await expect(imported(spec)).rejects.toThrow(/whole table.*"partition_by"/);
  });

  test('a join with no second source is refused in the words of both versions', async () => {
    await expect(imported({ transformations: [{ type: 'join', on: 'id' }] })).rejects.toThrow(/"input".*"with"/);
  });
});

const folder = scratchFolder({
  'a.csv': 'id,name,day,a.b\n1,x,2026-01-01,2\n',
  'b.csv': 'id,name\n1,y\n',
  'stamped.csv': 'id,ingestion_ts\n1,2\n',
});
const csv = (id: string, more: JsonObject = {}): JsonObject => ({
  id,
  type: 'source',
  format: 'csv',
  path: `${id}.csv`,
  ...more,
});

/** Source `a`, then the steps, each with the id `step` and its number, then the destination `out`. */
function jobOf({
  steps = [],
  source = {},
  out = {},
  ...rest
}: {
  steps?: JsonObject[];
  source?: JsonObject;
  out?: JsonObject;
  params?: JsonObject;
}): object {
  const ids = ['a', ...steps.map((_, at) => `step${at + 1}`)];
  const nodes = [
    csv('a', source),
    ...(steps.some((step) => step.with) ? [csv('b')] : []),
    ...steps.map((step, at) => ({ id: ids[at + 1], input: ids[at], ...step })),
    { id: 'out', type: 'destination', input: ids.at(-1), format: 'delta', path: 'lake.out', ...out },
  ];
  return { ...rest, nodes };
}

const JOIN = { type: 'join', with: 'b', on: ['id'] };
const MERGE = { mode: 'merge', merge_keys: ['id'] };

test('an included file may spell a join as 0.12 does', async () => {
  writeFiles(folder, { 'join.json': { type: 'join', input: { format: 'csv', path: 'b.csv' }, on: 'id' } });
  const { spec } = await exportedFrom(folder, jobOf({ steps: [{ type: 'include', path: 'join.json' }] }));
  expect(asList(spec.transformations).at(-1)).toMatchObject({ type: 'join', input: { path: 'b.csv' }, on: ['id'] });
});

test('a join’s suffix gives lint the new names', async () => {
  const steps = [
    { ...JOIN, right_suffix: '_r' },
    { type: 'select', columns: ['name', 'name_r', 'id_r'] },
  ];
  const { problems } = await lintJob(JSON.stringify({ version: 1, ...jobOf({ steps }) }), diskFiles(folder));
  expect(problems.filter(({ code }) => code.endsWith('-column'))).toMatchObject([
    { code: 'unknown-column', path: ['columns', 2] },
  ]);
});

describe('export for Sparquet', () => {
  test.each<[Parameters<typeof jobOf>[0], RegExp]>([
    [{ steps: [{ type: 'clean_names' }] }, /^step1: .*no transformation clean_names/m],
    [{ steps: [JOIN, { type: 'drop', columns: ['name'] }] }, /^step1: Both inputs have name.*right_suffix/m],
    [
      {
        steps: [
          { ...JOIN, right_suffix: '_r' },
          { type: 'filter', condition: 'l.name > name_r' },
        ],
      },
      /^step2: .*no l or r/m,
    ],
    [{ steps: [{ type: 'sort', columns: ['a.b'] }] }, /^step1: .*dot in a\.b/m],
    [{ steps: [{ type: 'rule', rule: 'expression', condition: 'id > 0' }] }, /^step1: .*no rule expression/m],
    [{ steps: [{ type: 'filter', condition: 'name = ${env:NAME}' }] }, /^step1: .*does not read/m],
    [
      { steps: [{ type: 'filter', condition: 'id IN ({ids})' }], params: { ids: { default: [] } } },
      /^step1: .*empty list/m,
    ],
    [{ source: { path: 'stamped.csv' } }, /^a: .*ingestion_ts/m],
    [{ source: { skip_rows: 1 } }, /^a: .*skip_rows/m],
    [{ source: { options: { decimal: ',' } } }, /^a: .*option decimal/m],
    [{ source: { schema: 'day DATE', options: { dateFormat: 'dd/MM/yyyy' } } }, /^a: .*no "schema"/m],
    [{ source: { incremental: { by: 'file' } }, out: { mode: 'append' } }, /^a: .*incremental/m],
    [{ out: { ...MERGE, path: 'lake/out' } }, /^out: .*no relative path/m],
    [{ out: { ...MERGE, sequence_by: 'day' } }, /^out: .*sequence_by/m],
    [{ out: { ...MERGE, mode: 'history', sequence_by: 'day' } }, /^out: .*history/m],
    [{ out: { ...MERGE, merge_actions: ["WHEN MATCHED THEN UPDATE SET name = 'a  b'"] } }, /^out: .*white space/m],
    [{ out: { format: 'iceberg', partition_by: ['day'] } }, /^out: .*whole table/m],
    [{ out: { format: 'csv', path: 'one.csv', single_file: true } }, /^out: .*single_file/m],
    [{ out: { path: 'lake/{days}' }, params: { days: { type: 'list' } } }, /^out: .*another form/m],
  ])('refuses %j', async (parts, reason) => {
    await expect(exportedFrom(folder, jobOf(parts))).rejects.toThrow(reason);
  });

  test('writes no key as null, a default as its value, and says what the caller must give', async () => {
    const { spec, notes } = await exportedFrom(
      folder,
      jobOf({
        params: { topic: { default: 'orders' }, least: {} },
        steps: [{ type: 'filter', condition: 'id >= {least}' }],
        out: {
          format: 'kafka',
          path: '{topic}',
          options: { bootstrap_servers: 'b:1', value_column: 'name', key_column: '' },
        },
      }),
    );
    expect(spec.outputs).toMatchObject([{ path: 'orders', mode: 'append', options: { key_column: null } }]);
    expect(notes.join('\n')).toMatch(/^\{least\}: .*caller must give it.*"type"/m);
  });
});
