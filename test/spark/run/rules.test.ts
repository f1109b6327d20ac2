import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeInMatrix, python, runJob, scratchFolder } from '../../support/spark';
import { destination, ending, ids, job, lines, rules, sideOutput, source, written, type Node } from './jobs';

const SCHEMA = `id INT, key STRING, n DOUBLE, text STRING, day DATE, price DECIMAL(5,2), big BIGINT,
  \`a.b\` INT, at STRUCT<city: STRING>, tags MAP<STRING, INT>`;
const MOST = '9223372036854775807';
const INPUT = {
  'in.json': `{"id":1,"key":"a","n":1,"text":"10","day":"2020-01-01","price":0.1,"big":${MOST},"a.b":1,"at":{"city":"x"},"tags":{"k":1}}
{"id":2,"key":"a","n":3,"text":"12D","day":"2020-02-01","price":0.2,"big":${MOST},"tags":{"k":1}}
{"id":3,"n":"NaN","text":"n/a","a.b":3}
{"id":4,"text":"30"}
`,
};
const IN = source(SCHEMA);
const WARN = { on_failure: 'warn' };

/** A rule; then its severity, its failed_count and its metric. */
const OUTCOMES: [Node, string, number, number?][] = [
  [{ rule: 'not_null', columns: ['key', 'n'] }, 'fail', 3],
  [{ rule: 'not_null', column: 'a.b' }, 'fail', 2],
  [{ rule: 'not_null', column: 'at.city' }, 'fail', 3],
  [{ rule: 'unique', column: 'key' }, 'fail', 2],
  [{ rule: 'unique', columns: ['key', 'id'] }, 'pass', 0],
  [{ rule: 'range', column: 'n', min: 1 }, 'fail', 1],
  [{ rule: 'range', column: 'text', min: 0, max: 20 }, 'fail', 3],
  [{ rule: 'range', column: 'day', min: '2020-01-15' }, 'fail', 1],
  [{ rule: 'range', column: 'price', min: 0.1, max: 0.2 }, 'pass', 0],
  [{ rule: 'regex', column: 'text', pattern: "^\\d{2}$|'" }, 'fail', 2],
  [{ rule: 'regex', column: 'key', pattern: 'a' }, 'fail', 2],
  [{ rule: 'row_count', min: 4, max: 4 }, 'pass', 0, 4],
  [{ rule: 'row_count', must_be: '> 4' }, 'fail', 1, 4],
  [{ rule: 'row_count', must_be: '4', warn: '> 10' }, 'warn', 0, 4],
  [{ rule: 'distinct_count', must_be: '= 4' }, 'pass', 0, 4],
  [{ rule: 'distinct_count', column: 'tags', must_be: '!= 2' }, 'fail', 0, 2],
  [{ rule: 'duplicate_count', column: 'key', must_be: '< 2' }, 'fail', 2, 2],
  [{ rule: 'duplicate_percent', column: 'key', must_be: '<= 50%', warn: '0' }, 'warn', 2, 50],
  [{ rule: 'missing_count', column: 'n', missing_values: [3], must_be: '2' }, 'pass', 0, 2],
  [{ rule: 'missing_percent', column: 'text', missing_values: ['n/a'], must_be: '< 25 %' }, 'fail', 1, 25],
  [
    { rule: 'invalid_count', column: 'text', valid_format: 'INTEGER', missing_values: ['n/a'], must_be: '0' },
    'fail',
    1,
    1,
  ],
  [{ rule: 'invalid_count', column: 'text', valid_regex: '^1', valid_format: 'uuid', must_be: '0' }, 'fail', 2, 2],
  [{ rule: 'invalid_count', column: 'n', valid_values: [1, 3], must_be: '0' }, 'fail', 1, 1],
  [{ rule: 'invalid_count', column: 'text', invalid_values: ['30'], valid_length: 2, must_be: '0' }, 'fail', 3, 3],
  [{ rule: 'invalid_count', column: 'text', valid_min_length: 3, valid_max_length: 3, must_be: '0' }, 'fail', 2, 2],
  [{ rule: 'invalid_percent', column: 'id', valid_min: 2, valid_max: 3, must_be: '< 1' }, 'fail', 2, 50],
  [{ rule: 'min', column: 'text', must_be: '>= 10' }, 'pass', 0, 10],
  [{ rule: 'max', column: 'n', must_be: 'NOT BETWEEN 2 AND 3' }, 'fail', 0, 3],
  [{ rule: 'avg', column: 'text', must_be: 'between 20 and 20' }, 'pass', 0, 20],
  [{ rule: 'mean', column: 'key', must_be: '<> 0' }, 'pass', 0],
  [{ rule: 'mean', column: 'key', must_be: '>= 0' }, 'fail', 0],
  [{ rule: 'sum', column: 'price', must_be: '== 0.3' }, 'pass', 0, 0.3],
  [{ rule: 'sum', column: 'big', must_be: '> 0' }, 'pass', 0, 2 ** 64],
  [{ rule: 'stddev', column: 'n', must_be: '> 1.4' }, 'pass', 0, Math.SQRT2],
  [{ rule: 'freshness', column: 'day', must_be: '< 5200w', warn: '< 1d' }, 'warn', 0, expect.any(Number) as number],
  [{ rule: 'freshness', column: 'text', must_be: '< 5200w' }, 'fail', 0],
  [{ rule: 'sql', query: 'SELECT max(id) = 4 FROM rows', view_name: 'rows' }, 'pass', 0],
  [{ rule: 'sql', query: 'SELECT NULL', error_message: 'no' }, 'fail', 1],
  [
    {
      rule: 'sql',
      failed_rows: 'SELECT id FROM _validation_df WHERE id > 2',
      output: { format: 'json', path: 'out/late' },
    },
    'fail',
    2,
    2,
  ],
  [
    {
      rule: 'sql',
      failed_rows: 'SELECT id FROM _validation_df WHERE id > 9',
      output: { format: 'json', path: 'out/none' },
    },
    'pass',
    0,
    0,
  ],
  [
    {
      rule: 'schema',
      required_columns: ['id'],
      column_types: { big: 'long', price: 'decimal', tags: 'map<text, integer>' },
    },
    'pass',
    0,
  ],
  [{ rule: 'schema', forbidden_columns: ['at.city'], column_types: { 'at.city': 'string', 'a.b': 'int' } }, 'fail', 1],
  [{ rule: 'sql', query: "SELECT double('NaN')" }, 'fail', 1],
  [{ rule: 'freshness', column: 'big', must_be: '< 1d' }, 'fail', 0],
  [{ rule: 'invalid_count', column: 'text', invalid_values: ['{banned}'], must_be: '0' }, 'fail', 2, 2],
  [{ rule: 'schema', required_columns: ['ID'], forbidden_columns: ['key'], column_types: { n: 'int' } }, 'fail', 3],
];

describeInMatrix('rules', (on) => {
  it('give every outcome, in events and in the report, and never crash on a bad value', async () => {
    const folder = scratchFolder(INPUT);
    const all = rules(...OUTCOMES.map(([rule], index) => ({ ...rule, code: `c${index}`, name: `n${index}` })));
    const nodes = [IN, ...all, destination('main'), sideOutput('report')];
    const result = await runJob(folder, job(nodes, WARN), { on, force: true, params: { banned: ['10', '30'] } });
    expect(ending(result)).toBe('succeeded');
    const found = result.rules.map((rule, at) => [
      OUTCOMES[at]?.[0],
      rule.severity,
      rule.failedCount,
      rule.metricValue,
    ]);
    expect(found).toEqual(OUTCOMES.map(([rule, severity, count, metric]) => [rule, severity, count, metric ?? null]));

    const report = written(folder, 'report');
    expect(report.map((line) => line.severity)).toEqual(OUTCOMES.map(([, severity]) => severity));
    expect(report[6]).toEqual({
      pipeline: 'test',
      rule_type: 'range',
      check_name: 'n6',
      target: 'text',
      rule_params: '{"code": "c6", "min": 0, "max": 20}',
      severity: 'fail',
      passed: false,
      failed_count: 3,
      rows_read: 4,
      message: '3 values of text outside 0 to 20.',
      validated_at: expect.stringMatching(/^20\d\d-/) as string,
    });
    expect([ids(folder, 'main'), ids(folder, 'late')]).toEqual([
      [1, 2, 3, 4],
      [3, 4],
    ]);
    expect(existsSync(path.join(folder, 'out/none'))).toBe(false);
  });

  const quarantined = rules(
    { rule: 'unique', column: 'day', code: 'SAME_DAY' },
    { rule: 'invalid_count', column: 'text', valid_format: 'integer', must_be: '< 9', code: 'NOT_INTEGER' },
    { rule: 'range', column: 'id', max: 3, code: "it's late" },
  );

  it('copy valid and invalid rows, as exact complements, and show samples', async () => {
    const folder = scratchFolder(INPUT);
    const sides = [
      sideOutput('quarantine_valid'),
      sideOutput('quarantine_invalid', { annotate: 'why', columns: ['id', 'why'] }),
    ];
    const result = await runJob(folder, job([IN, ...quarantined, destination('main'), ...sides], WARN), {
      on,
      samples: true,
    });
    expect(ending(result)).toBe('succeeded');
    expect(written(folder, 'quarantine_invalid')).toEqual([
      { id: 2, why: ['NOT_INTEGER'] },
      { id: 3, why: ['SAME_DAY', 'NOT_INTEGER'] },
      { id: 4, why: ['SAME_DAY', "it's late"] },
    ]);
    expect(written(folder, 'quarantine_valid')).toEqual(written(folder, 'main').slice(0, 1));
    const samples = result.failingRows.map(({ node, sample }) => [node, sample.rows.map((row) => row[0]).sort()]);
    expect(samples).toEqual([
      ['r0', [3, 4]],
      ['r2', [4]],
    ]);
    expect(result.failingRows[1]?.sample.rows[0]?.at(-1)).toEqual(['SAME_DAY', "it's late"]);
  });

  it('write only the evidence when they fail the run', async () => {
    const folder = scratchFolder(INPUT);
    const invalid = sideOutput('quarantine_invalid', { rules: ["it's late"], annotate: 'why', columns: ['id', 'why'] });
    const sides = [sideOutput('report'), sideOutput('quarantine_valid'), invalid];
    const result = await runJob(folder, job([IN, ...quarantined, destination('main'), ...sides]), { on });
    expect(result.error?.message).toMatch(/^2 of 3 rules failed[^]*SAME_DAY: 1 repeat of day/);
    expect(result.written.map(({ node }) => node)).toEqual(['report', 'quarantine_invalid']);
    expect(written(folder, 'quarantine_invalid')).toEqual([{ id: 4, why: ["it's late"] }]);
    expect(['main', 'quarantine_valid'].filter((name) => existsSync(path.join(folder, 'out', name)))).toEqual([]);
  });

  it('check the very rows that are written, where those would not repeat', async () => {
    const folder = scratchFolder(INPUT);
    const random = {
      id: 'random',
      type: 'sql',
      query: "SELECT id, reflect('java.lang.Math', 'random') + rand() * 0 AS r FROM range(200)",
    };
    const half = rules({ rule: 'range', column: 'r', max: 0.5 });
    const sides = [sideOutput('quarantine_valid'), sideOutput('quarantine_invalid')];
    const result = await runJob(folder, job([IN, random, ...half, destination('main'), ...sides], WARN), { on });
    const high = written(folder, 'main').filter((row) => Number(row.r) > 0.5);
    expect(written(folder, 'quarantine_invalid')).toEqual(high);
    expect([result.rules[0]?.failedCount, ids(folder, 'quarantine_valid').length]).toEqual([
      high.length,
      200 - high.length,
    ]);
  });
});

describe('rules', () => {
  it('take no more Spark jobs when there are more of them', async () => {
    const folder = scratchFolder(INPUT);
    const jobsSoFar = () => python<number>('result = spark.sparkContext._jsc.sc().dagScheduler().numTotalJobs()');
    async function sparkJobs(sets: number): Promise<number> {
      const set = (index: number): Node[] => [
        { rule: 'range', column: 'id', max: index },
        { rule: 'regex', column: 'text', pattern: `^${index}` },
        { rule: 'avg', column: ['id', 'n', 'price'][index % 3], must_be: `> ${index}` },
        { rule: 'distinct_count', column: ['id', 'n', 'key'][index % 3], must_be: `> ${index}` },
      ];
      const all = rules(...Array.from({ length: sets }, (_, index) => set(index)).flat());
      const sides = [sideOutput('report'), sideOutput('quarantine_invalid', { annotate: 'why' })];
      const before = await jobsSoFar();
      expect(ending(await runJob(folder, job([IN, ...all, destination('main'), ...sides], WARN)))).toBe('succeeded');
      return (await jobsSoFar()) - before;
    }
    expect(await sparkJobs(50)).toBe(await sparkJobs(1));
  });

  it('leave a column named _key in the quarantine of a repeated key', async () => {
    const folder = scratchFolder({ 'in.json': lines([{ id: 1 }, { id: 1 }, { id: 2, _key: 'c' }]) });
    const unique = rules({ rule: 'unique', column: 'id' });
    await runJob(
      folder,
      job([source('id INT, _key STRING'), ...unique, destination('main'), sideOutput('quarantine_valid')], WARN),
    );
    expect(written(folder, 'quarantine_valid')).toEqual([{ id: 2, _key: 'c' }]);
  });

  it('are measured when Spark can prove that no row breaks them, or that there is no row', async () => {
    const sure = rules(
      { rule: 'not_null', column: 'one' },
      { rule: 'missing_percent', column: 'one', must_be: '0' },
      { rule: 'row_count', min: 0 },
    );
    for (const [condition, rows] of [
      ['true', 4],
      ['false', 0],
    ] as const) {
      const transforms = [
        { id: 'one', type: 'select', columns: ['1 AS one'] },
        { id: 'some', type: 'filter', condition },
      ];
      const nodes = [IN, ...transforms, ...sure, destination('main'), sideOutput('quarantine_invalid')];
      const result = await runJob(scratchFolder(INPUT), job(nodes));
      expect(result.rules.map((rule) => rule.metricValue)).toEqual([null, 0, rows]);
    }
  });

  it.each([
    [{ rule: 'regex', column: 'key', pattern: '(?<=a*' }, 'pattern'],
    [{ rule: 'not_null', column: 'colour' }, 'columns'],
    [{ rule: 'sql', query: 'SELECT true WHERE false' }, 'query'],
    [{ rule: 'sql', query: "SELECT 'false'" }, 'query'],
  ])('blame %o on its node and field', async (rule, field) => {
    const nodes = [IN, ...rules({ rule: 'regex', column: 'key', pattern: 'a' }, rule), destination('main')];
    const { error } = await runJob(scratchFolder(INPUT), job(nodes), { force: true });
    expect(error).toMatchObject({ node: 'r1', field });
  });

  it('know every valid_format', async () => {
    const samples: Record<string, [good: string, bad: string]> = {
      email: ["o'neil+x@mail.example.com", 'é@example.com'],
      uuid: ['123e4567-E89B-12d3-a456-426614174000', '123e4567e89b12d3a456426614174000'],
      phone: ['+55 (11) 5555-0100', '555-01'],
      integer: ['-12', '12\n'],
      decimal: ['+1.5', '1.'],
      number: ['15', '1e5'],
      percentage: ['12.5%', '%'],
      date: ['2026-13-45', '2026-1-1'],
      timestamp: ['2026-01-01T10:00:00Z', '2026-01-01 10:00'],
      ip: ['999.1.1.1', '1.1.1'],
      ipv4: ['10.0.0.1', '1.1.1.1111'],
      url: ['https://example.com/a?b', 'http://a b'],
      boolean: ['yes', 'TRUE'],
      alphanumeric: ['abc123', 'a_b'],
      credit_card: ['4111111111111', '411111111111'],
      cpf: ['000.000.000-00', '000.000.00000'],
      cnpj: ['00.000.000/0000-00', '0000000000000'],
    };
    const names = Object.keys(samples);
    const row = (id: 0 | 1) => ({ id, ...Object.fromEntries(names.map((name) => [name, samples[name]?.[id]])) });
    const folder = scratchFolder({ 'in.json': lines([row(0), row(1)]) });
    const all = rules(
      ...names.map((name) => ({ rule: 'invalid_count', column: name, valid_format: name, must_be: '0', code: name })),
    );
    const schema = ['id INT', ...names.map((name) => `\`${name}\` STRING`)].join(', ');
    const invalid = sideOutput('quarantine_invalid', { annotate: 'why', columns: ['id', 'why'] });
    await runJob(folder, job([source(schema), ...all, destination('main'), invalid], WARN));
    expect(written(folder, 'quarantine_invalid')).toEqual([{ id: 1, why: names }]);
  });
});
