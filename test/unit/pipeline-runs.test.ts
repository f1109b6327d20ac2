/** What is decided about a pipeline's run before Spark starts. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readJob } from '../../core/model/job';
import type { JsonObject } from '../../core/syntax/json';
import { cellsText, parseNotebook, runnableCells } from '../../core/pipeline/model/notebook';
import { freeze } from '../../core/pipeline/model/published';
import { appendedBefore, retryRefusal } from '../../core/pipeline/retry/write-once';
import { nextTimes, scheduleFault, scheduleInWords } from '../../core/pipeline/model/schedule';
import { NEW_RESULT, type RunResult } from '../../core/run/result';
import { planRun, type PipelineRequest } from '../../runner/pipelines/plan-run';
import { publishNotebook } from '../../runner/pipelines/publish';
import { jsonSource } from '../support/jobs';
import { notebook, notebookStep, sqlStep } from '../support/notebooks';
import { scratchFolder, writeFiles } from '../support/scratch';

const period = { from: '2026-01-01', to: '2026-01-31' };

function plan(folder: string, steps: JsonObject[], request: Partial<PipelineRequest> = {}) {
  const file = `${folder}/p.pipeline.json`;
  return planRun(file, { file, text: JSON.stringify({ version: 1, warehouse: 'lake', steps }), ...request });
}

describe('publishing', () => {
  test('numbers the versions, drops outputs, and makes none of an unchanged draft', async () => {
    const folder = scratchFolder({ 'n.ipynb': notebook('x = 1') });
    const first = await publishNotebook(`${folder}/n.ipynb`);
    expect(first).toMatchObject({ version: 1, isNew: true, file: `${folder}/n.versions/v1.ipynb` });
    expect(readFileSync(first.file, 'utf8')).not.toContain('an old output');
    expect(await publishNotebook(`${folder}/n.ipynb`)).toMatchObject({ version: 1, isNew: false });
    writeFiles(folder, { 'n.ipynb': notebook('%pip install x') });
    await expect(publishNotebook(`${folder}/n.ipynb`)).rejects.toThrow(/Cell 1, line 1: %pip .*python_packages/);
    expect(existsSync(`${folder}/n.versions/v2.ipynb`)).toBe(false);
    writeFiles(folder, { 'n.versions/v2.ipynb': await freeze(notebook('%pip install x'), 2, new Date()) });
    await expect(publishNotebook(first.file)).rejects.toThrow(/Publish its draft/);
    await expect(plan(folder, [notebookStep('n', { version: 2 })])).rejects.toThrow(
      /Cell 1, line 1: %pip .*python_packages/,
    );
  });

  test('a version may be respaced, but never altered or renumbered', async () => {
    const folder = scratchFolder({ 'n.ipynb': notebook('x = 1') });
    await expect(plan(folder, [notebookStep('n')])).rejects.toThrow(/no published version/);
    const { file } = await publishNotebook(`${folder}/n.ipynb`);
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect((await plan(folder, [notebookStep('n')])).steps).toHaveLength(1);
    writeFiles(folder, { 'n.versions/v1.ipynb': text.replace('x = 1', 'x = 2'), 'n.versions/v2.ipynb': text });
    for (const version of [1, 2])
      await expect(plan(folder, [notebookStep('n', { version })])).rejects.toThrow(/altered/);
  });
});

describe('cells', () => {
  test.each([
    ['%matplotlib inline', 'line 1: %matplotlib'],
    ['import os\n!ls -l', 'line 2: !ls'],
    ['if True:\n    %time f()', 'line 2: %time'],
    ['files = !ls', 'line 1: !ls'],
    ['%%bash\nls', 'line 1: %%bash'],
    ['s = """\n"""\n%pip install x', 'line 3: %pip'],
    ['x = 1\n%%sql\nSELECT 1', 'line 2: %%sql'],
  ])('%j is refused', (source, place) => {
    expect(() => runnableCells(notebook('# Title.', source))).toThrow(`Cell 2, ${place} works only`);
  });

  test.each([
    'x = 7 % 2',
    'x = (7\n% 2)',
    'x = 7 \\\n  % 2',
    'ok = (a\n!= b)',
    's = """\n%pip\n!ls\n"""',
    '# !ls',
    's = "%s" % x',
    's = """\n""" % x',
    '"%d" % 1',
    'f"{x!r}"',
    'x %= 2',
    "s = '(' # )\nt = 1",
  ])('%j is ordinary Python', (source) => {
    expect(runnableCells(notebook(source))).toEqual([{ number: 1, language: 'python', source }]);
  });

  test('a cell is SQL by its language or its first line, and the last must end in a query', () => {
    const inLanguage = (languageId: string, source: string): JsonObject => ({
      cells: [{ cell_type: 'code', metadata: { vscode: { languageId } }, source }],
    });
    expect(runnableCells(inLanguage('sql', 'SELECT 1'))[0]?.language).toBe('sql');
    expect(runnableCells(notebook('%%SQL SELECT 1'))[0]?.language).toBe('sql');
    expect(() => runnableCells(inLanguage('scala', '1'))).toThrow(/Cell 1 is in scala/);
    expect(() => runnableCells(notebook('%%sql\nSELECT 1; DROP VIEW v'))).toThrow(/End it with a SELECT/);
  });
});

describe('a reprocess', () => {
  const jobWith = (destination: JsonObject, condition = 'true'): JsonObject => ({
    version: 1,
    nodes: [
      jsonSource('in'),
      { id: 'f', type: 'filter', input: 'in', condition },
      { id: 'out', type: 'destination', input: 'f', format: 'delta', path: 'bronze.t', ...destination },
    ],
  });
  const job = (name: string, more: JsonObject = {}): JsonObject => ({
    id: 't',
    layer: 'bronze',
    type: 'job',
    job: `${name}.job.json`,
    ...more,
  });
  const BY_INTERVAL = 'day >= {run_interval_start}';
  const folder = scratchFolder({
    't.ipynb': notebook('x = 1'),
    'append.job.json': jobWith({ mode: 'append' }),
    'files.job.json': jobWith({ mode: 'append', format: 'parquet', path: 'out' }),
    'self.job.json': jobWith({}, 'id NOT IN (SELECT id FROM bronze.t)'),
    'narrow.job.json': jobWith({}, BY_INTERVAL),
    'scoped.job.json': jobWith({ replace_where: BY_INTERVAL }, BY_INTERVAL),
    'merge.job.json': jobWith({ mode: 'merge', merge_keys: ['id'] }, BY_INTERVAL),
  });

  test.each<[JsonObject, RegExp]>([
    [sqlStep('t', 'SELECT 1', { load: 'append' }), /doubled.*period_column/],
    [sqlStep('t', `SELECT * FROM bronze.x WHERE ${BY_INTERVAL}`), /replace all of silver.t/],
    [sqlStep('t', 'SELECT * FROM silver.t UNION ALL SELECT 1'), /its own table/],
    [sqlStep('t', 'SELECT * FROM t', { period_column: 'day' }), /its own table/],
    [job('self', { period_column: 'day' }), /its own table/],
    [notebookStep('t'), /writes silver.t itself/],
    [job('append'), /"out" appends/],
    [job('files', { period_column: 'day' }), /Delta or Iceberg/],
    [job('narrow'), /overwritten with the period/],
  ])('is refused where it could lose or double rows: %j', async (step, reason) => {
    await publishNotebook(`${folder}/t.ipynb`);
    await expect(plan(folder, [step], { period })).rejects.toThrow(reason);
  });

  test.each([sqlStep('t', 'SELECT 1'), job('append', { period_column: 'day' }), job('scoped'), job('merge')])(
    'is allowed for %j',
    async (step) => {
      expect((await plan(folder, [step], { period })).period).toEqual(period);
    },
  );

  // What Python reads under a name that is not written out is judged as it runs.
  test.each([
    [['%%sql\nSELECT * FROM silver.n'], true],
    [['spark.table("silver.n").write.saveAsTable(TABELA_ALVO)'], true],
    [['"""Makes silver.n"""\nprint(TABELA_ALVO)', '%%sql\nSELECT 1', 'spark.table(TABELA_ALVO).show()'], false],
    [['spark.table("silver.names").write.saveAsTable(TABELA_ALVO)'], false],
  ])('of the notebook %j, as one that builds on its own table, is refused: %s', async (cells, isRefused) => {
    const own = scratchFolder({ 'n.ipynb': notebook(...cells) });
    await publishNotebook(`${own}/n.ipynb`);
    const outcome = await plan(own, [notebookStep('n', { period_column: 'day' })], { period }).catch(String);
    expect(outcome).toEqual(isRefused ? expect.stringContaining('its own table') : expect.objectContaining({ period }));
  });

  test.each([
    ['2026-02-30', '2026-03-01', /not a day/],
    ['01/02/2026', '2026-03-01', /not a day/],
    ['2026-01-01', '', /both ends/],
    ['2026-01-02', '2026-01-01', /Swap/],
  ])('from %s to %s is refused', async (from, to, reason) => {
    await expect(plan(folder, [sqlStep('t', 'SELECT 1')], { period: { from, to } })).rejects.toThrow(reason);
  });
});

test('a retry is refused once a job has changed its input, if more is to be made from that input', () => {
  const table = { format: 'delta', path: 'silver.t' };
  const rewrite = [
    { id: 'in', type: 'source', ...table },
    { id: 'out', type: 'destination', input: 'in', ...table },
  ];
  const withCopy = [...rewrite, { id: 'copy', type: 'destination', input: 'in', format: 'json', path: 'copy' }];
  const refusal = (nodes: JsonObject[], earlier: Partial<RunResult>) =>
    retryRefusal(readJob({ nodes }), { ...NEW_RESULT, status: 'failed', ...earlier });
  const written: RunResult['written'] = [
    { type: 'written', node: 'out', path: 'silver.t', mode: 'overwrite', rows: 1 },
  ];
  expect(refusal(withCopy, { written })).toContain('changed "out", which the job also reads');
  expect(refusal(withCopy, { status: 'interrupted' })).toContain('may have changed');
  const lostSpark = { error: { kind: 'cluster' as const, message: '' }, sparkVersion: '4.1.4' };
  expect(refusal(withCopy, lostSpark)).toContain('may have changed');
  const copying = (read: JsonObject, write: JsonObject, ...more: JsonObject[]) =>
    refusal([{ ...rewrite[0], ...read }, { ...rewrite[1], ...write }, ...more], { written });
  const onHost = (host: string, user = 'reader') => ({ format: 'postgresql', path: 't', options: { host, user } });
  expect(copying({ path: './t' }, { path: 't/', mode: 'append' }, withCopy[2]!)).toContain('changed "out"');
  expect(copying(onHost('a'), onHost('a', 'writer'))).toContain('changed "out"');
  expect(copying(onHost('a'), onHost('b'))).toBeUndefined();
  expect([refusal(withCopy, {}), refusal(rewrite, { status: 'interrupted' })]).toEqual([undefined, undefined]);
});

test('a retry does not send a Kafka destination’s messages again, whatever its mode', () => {
  const job = readJob({ nodes: [{ id: 'out', type: 'destination', format: 'kafka', path: 'orders' }] });
  const written: RunResult['written'] = [{ type: 'written', node: 'out', path: 'orders', mode: 'append', rows: 1 }];
  expect(appendedBefore(job, { ...NEW_RESULT, written })).toEqual(['out']);
});

test('steps run by layer, then in file order unless "after" says otherwise', async () => {
  const steps = [
    sqlStep('g', 'SELECT 1', { layer: 'Gold' }),
    sqlStep('b', 'SELECT 1', { after: ['c'] }),
    sqlStep('c', 'SELECT 1'),
    sqlStep('a', 'SELECT 1', { layer: 'bronze' }),
  ];
  const ids = async (request = {}): Promise<string> =>
    (await plan(scratchFolder(), steps, request)).steps.map(({ step }) => step.id).join('');
  expect(await ids()).toBe('acbg');
  expect(await ids({ layer: 'silver' })).toBe('cb');
  await expect(ids({ layer: 'platinum' })).rejects.toThrow(/no layer/);
  await expect(ids({ retry: true })).rejects.toThrow(/no run to retry/);
});

test('a parameter with no value, or a mistyped one, stops the run before its first step', async () => {
  const steps = [sqlStep('t', 'SELECT {zone}')];
  await expect(plan(scratchFolder(), steps)).rejects.toThrow(/"zone" has no value/);
  await expect(plan(scratchFolder(), steps, { paramTexts: { zoen: 'a' } })).rejects.toThrow(/no parameter "zoen"/);
});

test('a parameter that only a job’s Spark settings use needs a value too', async () => {
  const nodes = [jsonSource('in'), { id: 'out', type: 'destination', input: 'in', format: 'json', path: 'out' }];
  const folder = scratchFolder({
    'a.job.json': { spark: { configs: { 'spark.sql.session.timeZone': '{zone}' } }, nodes },
  });
  await expect(plan(folder, [{ id: 'a', layer: 'bronze', type: 'job', job: 'a.job.json' }])).rejects.toThrow(
    /"zone" has no value/,
  );
});

test('a schedule keeps its local time across a change of the clocks', () => {
  const schedule = { cron: '0 3 * * *', timezone: 'Europe/Lisbon' };
  expect(nextTimes(schedule, new Date('2026-03-28T00:00Z'), 2).map((time) => time.toISOString())).toEqual([
    '2026-03-28T03:00:00.000Z',
    '2026-03-29T02:00:00.000Z',
  ]);
  expect(scheduleInWords(schedule)).toBe('At 03:00, every day (Europe/Lisbon)');
});

test('a step of a cron may start at a number, as in Quartz', () => {
  const schedule = { cron: '5/20 * * * *', timezone: 'UTC' };
  expect(nextTimes(schedule, new Date('2026-01-01T00:00Z'), 4).map((time) => time.getUTCMinutes())).toEqual([
    5, 25, 45, 5,
  ]);
  expect(scheduleFault({ ...schedule, cron: '0/15 * * * *' })).toBeUndefined();
});

test.each<JsonObject>([{ timezone: 'Europe/Lisbon' }, { cron: '' }, { cron: 'nightly' }])(
  'the schedule %j does not keep a pipeline from being run by hand',
  async (schedule) => {
    const file = `${scratchFolder()}/p.pipeline.json`;
    const text = JSON.stringify({ version: 1, warehouse: 'lake', schedule, steps: [sqlStep('t', 'SELECT 1')] });
    expect((await planRun(file, { file, text })).steps).toHaveLength(1);
  },
);

test('a notebook is compared by its cells alone', async () => {
  const draft = notebook('# Title.', 'x = 1');
  const { file } = await publishNotebook(`${scratchFolder({ 'n.ipynb': draft })}/n.ipynb`);
  expect(cellsText(parseNotebook(readFileSync(file, 'utf8')))).toBe(cellsText(draft));
  expect(cellsText(notebook('x = 2'))).toBe('# %% python\nx = 2\n');
});

test('a notebook’s short table names are those of its layer, but for its own views', async () => {
  const folder = scratchFolder({
    'n.ipynb': notebook('%%sql\nCREATE TEMP VIEW v AS SELECT 1; SELECT * FROM orders, v'),
  });
  await publishNotebook(`${folder}/n.ipynb`);
  expect((await plan(folder, [notebookStep('n')])).steps[0]?.step.reads).toEqual(['silver.orders']);
});
