import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { editsFor } from '../../../core/edit/edits';
import { applyTextEdits } from '../../../core/edit/pieces';
import type { Intent } from '../../../core/model/intent';
import {
  describeInMatrix,
  python,
  readRows,
  runJob,
  scratchFolder,
  testRunner,
  type TestResult,
} from '../../support/spark';
import { destination, ending, ids, job, lines, sideOutput, source, written, type Node } from './jobs';
import { runJobTests } from '../../../runner/job-tests/run-tests';

const FILES = {
  'in.json': lines([
    { id: 1, code: '7', n: 5 },
    { id: 2, code: '007', n: -1 },
    { id: 3, code: 'x' },
    { id: 4, n: 2 },
  ]),
  'known.json': lines([{ id: 7 }, { id: 7 }, { id: 2 }, {}]),
};
const IN = source('id INT, code STRING, n INT');
const KNOWN = source('id INT', { id: 'known', path: 'known.json' });
const POSITIVE = { rule: 'expression', condition: 'n > 0 -- NULL passes', code: 'low' };
const IS_KNOWN = { rule: 'references', columns: ['code'], in: 'known', keys: ['id'], code: 'stranger' };

const check = (rules: Node[], more: Node = {}): Node => ({ id: 'ok', type: 'check', rules, ...more });
const counts = ({ ports }: TestResult) =>
  Object.fromEntries(ports.map(({ node, port, rows }) => [port ? `${node}.${port}` : node, rows]));

function edited(file: object, ...intents: Intent[]): object {
  const text = JSON.stringify(file, null, 2);
  const result = editsFor(text, intents);
  if (!result.ok) throw new Error(result.reason);
  return JSON.parse(applyTextEdits(text, result.edits));
}

describeInMatrix('a graph', (on) => {
  test('has rules anywhere, with one report that a failed rule does not cut short', async () => {
    const folder = scratchFolder(FILES);
    const nodes = [
      IN,
      KNOWN,
      { id: 'low', type: 'rule', ...POSITIVE },
      { id: 'stranger', type: 'rule', ...IS_KNOWN },
      check([{ rule: 'not_null', columns: ['n'] }]),
      destination('main'),
      { id: 'once', type: 'rule', input: 'known', rule: 'unique', columns: ['id'] },
      destination('other'),
      sideOutput('report'),
    ];
    const result = await runJob(folder, job(nodes), { on });
    expect(ending(result)).toContain('2 of 2 rules failed');
    expect(result.written.map(({ node }) => node)).toEqual(['report']);
    expect(
      written(folder, 'report').map((row) => [row.rule_type, row.severity, row.failed_count, row.rows_read]),
    ).toEqual([
      ['expression', 'fail', 1, 4],
      ['references', 'fail', 2, 4],
      ['not_null', 'warn', 1, 4],
      ['unique', 'fail', 1, 4],
    ]);
  });

  test('routes the rows of includes, which nest and take parameters and inputs', async () => {
    const folder = scratchFolder({
      ...FILES,
      'steps/outer.json': JSON.stringify([
        { type: 'check', rules: [{ ...IS_KNOWN, in: 'keys' }] },
        { $include: 'inner.json', params: { floor: '{least}', label: "{tag}'s\\" } },
      ]),
      'steps/inner.json': JSON.stringify([
        { type: 'check', rules: [{ rule: 'expression', condition: 'n >{floor}', code: 'low' }] },
        { type: 'with_column', column: 'label', expression: '{label}' },
      ]),
    });
    const include = {
      id: 'clean',
      type: 'include',
      path: 'steps/outer.json',
      params: { least: '{n}', tag: 'it' },
      inputs: { keys: 'known' },
    };
    const nodes = [IN, KNOWN, include, destination('main'), destination('bad', { input: 'clean.invalid' })];
    const result = await runJob(folder, job(nodes, { params: { n: { default: 3 } } }), { on });
    expect(ending(result)).toBe('succeeded');
    expect(written(folder, 'main')).toEqual([{ id: 1, code: '7', n: 5, label: "it's\\" }]);
    expect(written(folder, 'bad').map(({ id, errors }) => [id, errors])).toEqual([
      [2, ['stranger']],
      [3, ['stranger']],
      [4, ['low']],
    ]);
  });
});

test('counts the ports while a destination of theirs is written, with no pass of their own', async () => {
  const folder = scratchFolder(FILES);
  const jobsSoFar = () => python<number>('result = spark.sparkContext._jsc.sc().dagScheduler().numTotalJobs()');
  const nodes = [
    IN,
    check([POSITIVE], { max_invalid: '25%' }),
    destination('a'),
    { id: 'typed', type: 'validate_schema', rules: [{ field: 'code', type: 'number' }] },
    destination('b', { input: 'typed.invalid' }),
    { id: 'never', type: 'filter', condition: 'false' },
    destination('c'),
    destination('d', { input: 'never.rest' }),
  ];
  // An overwrite would also look for each source's first row.
  const appending = (all: Node[]) =>
    job(all.map((node) => (node.type === 'destination' ? { ...node, mode: 'append' } : node)));
  const start = await jobsSoFar();
  await runJob(folder, appending([IN, ...['w', 'x', 'y', 'z'].map((id) => destination(id))]));
  const before = await jobsSoFar();
  const result = await runJob(folder, appending(nodes));
  expect(ending(result)).toBe('succeeded');
  expect((await jobsSoFar()) - before).toBe(before - start);
  expect(counts(result)).toEqual({ ok: 3, 'ok.invalid': 1, typed: 2, 'typed.invalid': 1, never: 0, 'never.rest': 2 });
  expect(['a', 'b', 'c', 'd'].map((name) => ids(folder, name))).toEqual([[1, 3, 4], [3], [], [1, 4]]);
});

test.each([
  [check([POSITIVE], { max_invalid: 0 }), '1 of 4 rows (25%) failed the check ok', { field: 'max_invalid' }],
  [check([POSITIVE, { rule: 'expression', condition: 'int(code) > 0' }]), "'x'", { path: ['rules', 1, 'condition'] }],
  [{ id: 'ok', type: 'quality_gate', rules: [{ ...IS_KNOWN, in: 'in' }] }, '3 unknown keys in code', {}],
])('stops before anything is written, and names the cause: %#', async (node, words, place) => {
  const folder = scratchFolder(FILES);
  const { error } = await runJob(folder, job([IN, node, destination('main')]));
  expect(error).toMatchObject({ node: 'ok', message: expect.stringContaining(words), ...place });
  expect(existsSync(path.join(folder, 'out/main'))).toBe(false);
});

test('a check in place of rule boxes and quarantines keeps their rows, and keeps the bad ones out', async () => {
  const folder = scratchFolder(FILES);
  const boxes = [POSITIVE, { rule: 'row_count', min: 4 }, IS_KNOWN].map((rule, index) => ({
    id: `r${index}`,
    type: 'rule',
    ...rule,
  }));
  const sides = [sideOutput('quarantine_valid'), sideOutput('quarantine_invalid', { format: 'csv', annotate: 'why' })];
  const copying = job([IN, KNOWN, ...boxes, destination('main'), ...sides], { on_failure: 'warn' });
  const rowsOf = async (file: object) => {
    expect(ending(await runJob(folder, file))).toBe('succeeded');
    const invalid = await readRows('csv', path.join(folder, 'out/quarantine_invalid'), { orderBy: ['id'] });
    return {
      main: ids(folder, 'main'),
      valid: ids(folder, 'quarantine_valid'),
      invalid: invalid.map(({ why }) => why),
    };
  };
  const copied = await rowsOf(copying);
  expect(copied).toEqual({ main: [1, 2, 3, 4], valid: [1, 4], invalid: ['["low","stranger"]', '["stranger"]'] });
  expect(await rowsOf(edited(copying, { kind: 'routeRules' }))).toEqual({ ...copied, main: [1, 4] });
});

test('a stored query keeps an earlier query’s view, also after two inputs below it are swapped', async () => {
  const folder = scratchFolder(FILES);
  const stored = job([
    IN,
    KNOWN,
    { id: 'first', type: 'sql', view_name: 'raw', query: 'SELECT id FROM raw WHERE id = 1' },
    { id: 'later', type: 'sql', input: 'known', query: 'SELECT raw.id FROM _df JOIN raw USING (id)' },
    { id: 'both', type: 'concat', input: 'first', with: 'later' },
    destination('main'),
  ]);
  const swapped = edited(
    stored,
    { kind: 'connect', from: 'later', to: 'both', handle: 'input' },
    { kind: 'connect', from: 'first', to: 'both', handle: 'with' },
  );
  for (const file of [stored, swapped]) {
    expect(ending(await runJob(folder, file))).toBe('succeeded');
    expect(ids(folder, 'main')).toEqual([1, 2]);
  }
});

test('any port can be previewed and tested', async () => {
  const nodes = [IN, check([POSITIVE]), { id: 'few', type: 'filter', condition: 'n > 2' }, destination('main')];
  const tests = [
    {
      name: 'ports',
      sources: { in: [{ id: 1, n: -1 }, { id: 2 }] },
      expect: { 'ok.invalid': [{ id: 1, errors: ['low'] }], 'few.rest': [{ id: 2 }] },
    },
  ];
  const folder = scratchFolder({
    ...FILES,
    'a.job.json': JSON.stringify(job(nodes)),
    'a.job.test.json': JSON.stringify({ tests }),
  });
  const preview = (node: string) => testRunner.preview({ file: path.join(folder, 'a.job.json'), node }, {});
  expect(await preview('ok.invalid')).toMatchObject({ preview: { rows: [[2, '007', -1, ['low']]] } });
  expect(await preview('few.invalid')).toMatchObject({ error: { message: expect.stringContaining('few, few.rest') } });
  expect(await runJobTests(testRunner, { file: path.join(folder, 'a.job.test.json') }, {})).toMatchObject([
    { status: 'passed', failures: [] },
  ]);
});

test('the released orders job gives the rows that it gave', async () => {
  const folder = scratchFolder();
  cpSync('test/released/0.1.0/orders', folder, { recursive: true });
  const { error, written: outputs, rules, read } = await runJob(folder, 'orders.job.json');
  expect(error).toBeNull();
  expect(outputs.map(({ node, rows }) => [node, rows])).toEqual([
    ['lake', 6],
    ['rejects', 1],
  ]);
  expect([rules, read]).toMatchObject([[{ node: 'has_customer', failedCount: 1 }], [{ node: 'orders', rows: 7 }]]);
  expect(written(folder, 'rejects')).toMatchObject([{ id: 1006, total: 72, why: ['not_null(customer)'] }]);
  expect(await runJobTests(testRunner, { file: path.join(folder, 'orders.job.test.json') }, {})).toMatchObject([
    { status: 'passed' },
  ]);
});
