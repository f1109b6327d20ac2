import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readLearnedSchemas } from '../../../runner/history/learned-schemas';
import type { PreviewRequest } from '../../../runner/jobs/preview-job';
import { describeOnEngines, python, testRunner } from '../../support/spark';
import { ENDLESS_QUERY, project, queryJob, SOURCE } from './jobs';

const VALUES: [sql: string, shown: unknown][] = [
  ["''", ''],
  ['string(NULL)', null],
  ['NULL', null],
  ["'é\\n😀'", 'é\n😀'],
  ['true', true],
  ['9007199254740993', '9007199254740993'],
  ['1.50', '1.50'],
  ['float(0.1)', 0.1],
  ["double('NaN')", 'NaN'],
  ["float('-inf')", '-Infinity'],
  ["DATE '0000-01-01'", '0000-01-01'],
  ["TIMESTAMP '2026-03-08 02:30:00.123456'", '2026-03-08 02:30:00.123456'],
  ["INTERVAL '1-2' YEAR TO MONTH", "INTERVAL '1-2' YEAR TO MONTH"],
  ["X'00FF'", '00FF'],
  [
    "named_struct('a', array(1, NULL), 'b', string(NULL), 'c', 12345678901234567.89)",
    { a: [1, null], b: null, c: '12345678901234567.89' },
  ],
  ["map(1, DATE '2026-01-02')", { 1: '2026-01-02' }],
  ["repeat('x', 20000)", `${'x'.repeat(10_000)}…`],
];

describeOnEngines('a preview', (on) => {
  async function preview(job: object, node: string, request: Partial<PreviewRequest> = {}, files = {}) {
    const folder = await project(on, files);
    const file = `${folder}/a.job.json`;
    const outcome = await testRunner.preview({ file, text: JSON.stringify(job), node, ...request });
    return { folder, file, outcome, ...(outcome.status === 'succeeded' ? outcome.preview : {}) };
  }

  test('shows every kind of value as Spark holds it, under names that may repeat', async () => {
    const query = `SELECT ${VALUES.map(([sql]) => `${sql} AS \`a.b\``).join(', ')}`;
    const configs = { 'spark.sql.session.timeZone': 'Asia/Tokyo' };
    const { outcome } = await preview(queryJob(query, { spark: { configs } }), 'step');
    expect(outcome).toMatchObject({ preview: { rows: [VALUES.map(([, shown]) => shown)], truncated: false } });
  });

  test('works in an unfinished job, takes parameters, and writes only what it learned', async () => {
    const some = { id: 'some', type: 'filter', input: 'rows', condition: 'id >= {least}' };
    const job = { version: 1, nodes: [SOURCE, some, { id: 'half', type: 'join', input: 'some' }] };
    const { outcome, folder, file } = await preview(job, 'some', { limit: 1, paramTexts: { least: '2' } });
    expect(outcome).toMatchObject({
      preview: { rows: [[2, null]], truncated: true, sampled: [], profile: [{ max: 2 }, { nulls: 1 }] },
    });
    expect(readdirSync(folder).sort()).toEqual(['.jobgraph', 'jobgraph.json', 'rows.csv']);
    expect((await readLearnedSchemas(file)).get('rows')?.columns[1]).toEqual({ name: 'name', type: 'string' });
  });

  test('samples a large source only when asked, and then says so', async () => {
    const job = queryJob('SELECT count(*) AS n FROM t');
    job.nodes[0] = { ...SOURCE, format: 'txt', path: 'parts' };
    const files = { 'parts/a.txt': 'x\n'.repeat(10_001) };
    const sampled = await preview(job, 'out', { sample: true }, files);
    expect(sampled.outcome).toMatchObject({ preview: { rows: [[10_000]], sampled: [{ node: 'rows', rows: 10_000 }] } });
    expect(readdirSync(sampled.folder)).not.toContain('out');
    expect((await preview(job, 'out', {}, files)).outcome).toMatchObject({
      preview: { rows: [[10_001]], sampled: [] },
    });
  });

  test.each([on === 'classic' ? 'csv' : 'json'])(
    'takes the types of a long %s file from its head, where that gives its rows',
    async (format) => {
      const line = (id: number | string) => (format === 'csv' ? `${id},x` : JSON.stringify({ id, note: 'x' }));
      const lines = [...Array.from({ length: 1_500 }, (_, id) => line(id)), line('late')];
      const files = { [`parts/a.${format}`]: [...(format === 'csv' ? ['id,note'] : []), ...lines].join('\n') };
      const nodes = [
        { ...SOURCE, format, path: 'parts' },
        { id: 'few', type: 'filter', input: 'rows', condition: "string(id) IN ('1', 'late')" },
      ];

      const head = await preview({ nodes }, 'rows', { limit: 2 }, files);
      expect(head.outcome).toMatchObject({
        preview: {
          rows: [
            [0, 'x'],
            [1, 'x'],
          ],
          truncated: true,
          typeSample: { node: 'rows', lines: 1_000 },
        },
      });
      expect((await readLearnedSchemas(head.file)).size).toBe(0);

      const few = await preview({ nodes }, 'few', { limit: 2 }, files);
      expect(few.outcome).toMatchObject({
        preview: {
          rows: [
            ['1', 'x'],
            ['late', 'x'],
          ],
          truncated: false,
          typeSample: undefined,
        },
      });
      expect((await readLearnedSchemas(few.file)).get('rows')?.columns[0]).toEqual({ name: 'id', type: 'string' });
    },
  );

  test('looks at every line of a long CSV file’s head, beyond those that suggest its types', async () => {
    const withLine = async (odd: string) => {
      const lines = Array.from({ length: 1_500 }, (_, id) => (id === 700 ? odd : `${id},name ${id}`));
      const files = { 'rows.csv': Buffer.from(['id,note', ...lines].join('\n'), 'latin1') };
      return preview({ nodes: [SOURCE] }, 'rows', { limit: 1 }, files);
    };

    expect((await withLine('700,plain')).rows).toEqual([[0, 'name 0']]);
    expect((await withLine('12D,short')).rows).toEqual([['0', 'name 0']]);
    expect((await withLine(`12D,${'long'.repeat(500)}`)).rows).toEqual([['0', 'name 0']]);
    expect((await withLine('700,café')).outcome).toMatchObject({
      error: { message: expect.stringContaining('rows.csv is not text in UTF-8') },
    });
  });

  test('says why a column stays text', async () => {
    const { warnings } = await preview({ nodes: [SOURCE] }, 'rows', {}, { 'rows.csv': 'id,day\n1,01/02/2026\n' });
    expect(warnings).toEqual([{ node: 'rows', message: expect.stringMatching(/day.*dateFormat/) }]);
  });

  test("follows Spark's error to the word", async () => {
    const { outcome } = await preview(queryJob('SELECT int(name) AS n FROM t'), 'out');
    expect(outcome).toMatchObject({
      error: { kind: 'job', location: { node: 'step', path: ['query'], word: { start: 7, end: 16 } } },
    });
  });

  test('can be cancelled as it starts, and the next one follows in the same session', async () => {
    const pid = await python('import os; result = os.getpid()', { on });
    const cancellation = new AbortController();
    // A Connect server can miss a job that it is still planning, so there the query must end by itself.
    const query = on === 'classic' ? ENDLESS_QUERY : "SELECT java_method('java.lang.Thread', 'sleep', 5000L) AS slept";
    const request = { file: `${await project(on)}/a.job.json`, text: JSON.stringify(queryJob(query)), node: 'step' };
    const outcome = await testRunner.preview(request, {
      signal: cancellation.signal,
      onUpdate: (update) => update.type === 'node' && update.node === 'step' && cancellation.abort(),
    });
    expect(outcome).toEqual({ status: 'cancelled' });
    // Were the endless job left to start, these would wait for ever for a core.
    for (let round = 0; round < 2; round++) {
      expect((await preview(queryJob('SELECT count(*) FROM t'), 'step')).outcome).toMatchObject({
        preview: { rows: [[3]] },
      });
    }
    expect(await python('import os; result = os.getpid()', { on })).toBe(pid);
  });

  test('learns the schemas of the branches that Spark can analyse', async () => {
    const nodes = [
      SOURCE,
      { id: 'bad', type: 'with_column', input: 'rows', column: 'n', expression: 'array(id) + 1' },
      { id: 'after', type: 'distinct', input: 'bad' },
      { id: 'good', type: 'sql', input: 'rows', view_name: 't', query: 'SELECT array(name) AS names FROM t' },
    ];
    const { schemas, error } = await testRunner.learnSchemas({
      file: `${await project(on)}/a.job.json`,
      text: JSON.stringify({ version: 1, nodes }),
    });
    expect([...schemas.keys()].sort()).toEqual(['good', 'rows']);
    expect(schemas.get('good')?.columns).toEqual([{ name: 'names', type: 'array<string>' }]);
    expect(error?.node).toBe('bad');
  });
});

test.each([
  [{ node: 'stp' }, /has no node "stp". Use one of: rows, step, out/],
  [{ limit: 10_001 }, /from 1 to 10,000 rows/],
  [{ paramTexts: { dya: '1' } }, /no parameter "dya"/],
  [{ text: '{"nodes": [' }, /closing/],
])('a preview of %j is refused', async (changes, message) => {
  const request = {
    file: `${await project('classic')}/a.job.json`,
    text: JSON.stringify(queryJob('SELECT 1')),
    node: 'step',
  };
  expect(await testRunner.preview({ ...request, ...changes })).toMatchObject({
    error: { message: expect.stringMatching(message) },
  });
});
