import { describe, expect, test } from 'vitest';
import { NO_FILES } from '../../../core/model/files';
import { lintJob } from '../../../core/diagnostics/lint-job';
import { blockingProblems } from '../../../core/diagnostics/framework/problem';
import { upstreamProblems } from '../../../core/diagnostics/upstream-problems';
import { MAX_PROBLEMS_PER_DIAGNOSTIC } from '../../../core/diagnostics/framework/run-diagnostics';
import { diskFiles } from '../../../runner/system/disk-files';
import { fixed, flow, jobText, marked, problemsIn, SIDE, SOURCE } from '../../support/lint';
import { scratchFolder } from '../../support/scratch';
import { CHECKPOINT, COLLECT, filter, transforms } from './diagnostic-case';

const codesIn = async (text: string): Promise<string[]> => (await problemsIn(text)).map(({ code }) => code);

describe('a half-typed file', () => {
  const text = transforms(
    filter('qtty > 0'),
    { type: 'select', columns: ['id', 'qty'] },
    { type: 'select', columns: ['uper(id)', 'name'] },
  );

  test('keeps the problems of its intact nodes, but not those that rest on the broken one', async () => {
    expect(await codesIn(text)).toEqual(['unknown-column', 'unknown-function', 'unknown-column']);
    expect(await codesIn(text.replace('"qty"]', '"qty", na]'))).toEqual([
      'unknown-column',
      'syntax',
      'unknown-function',
    ]);
  });

  test('shows two slips that lie apart', async () => {
    const plain = transforms({ type: 'limit', count: 1 }, { type: 'distinct' }, { type: 'limit', count: 2 });
    expect(await codesIn(plain.replaceAll('"limit",', '"limit"'))).toEqual(['syntax', 'syntax']);
  });
});

describe('an included file', () => {
  const text = transforms({ type: 'include', path: 'steps.json' }, filter('total > 0'));
  const filesWith = (...included: object[]) => diskFiles(scratchFolder({ 'steps.json': included }));
  const TOTAL = { type: 'with_column', column: 'total', expression: 'qty * 2' };

  test('gives its columns to what follows', async () => {
    expect(await problemsIn(text, filesWith(TOTAL))).toEqual([]);
    expect(await problemsIn(text, filesWith({ type: 'distinct' }))).toMatchObject([
      { code: 'unknown-column', node: 's2' },
    ]);
  });

  test('has its problems shown on the include, with only the fixes that lie in the job', async () => {
    const problems = await problemsIn(text, filesWith({ ...TOTAL, expression: 'qtty * {factor}' }));
    expect(
      problems.map((problem) => [
        problem.code,
        problem.node,
        marked(text, problem),
        problem.fixes.map(({ title }) => title),
      ]),
    ).toEqual([
      ['unknown-column', 's1', '"steps.json"', []],
      ['undeclared-param', 's1', '"steps.json"', ['Declare the parameter "factor"']],
    ]);
    expect(problems[0]?.message).toMatch(/^In steps.json, step with_column, "expression": .*Did you mean "qty"/);
  });
});

test('a data file’s header gives a warning, since the file may change', async () => {
  const files = diskFiles(scratchFolder({ 'in.csv': 'id;qty\n1;2\n' }));
  const text = flow({ source: { format: 'csv', path: 'in.csv', schema: undefined }, transforms: [filter('qtty > 0')] });
  expect(await problemsIn(text, files)).toMatchObject([{ code: 'unknown-column', severity: 'warning' }]);
});

test('a fix reaches the right one of two nodes with the same id', async () => {
  const text = flow({ beside: [{ id: 'src', type: 'note', txt: 'Hello' }] });
  const [, misspelled] = await problemsIn(text);
  expect(await fixed(text, misspelled!.fixes[0]!)).toContain('"type": "note", "text": "Hello"');
});

test('force overrides only what Spark has the last word on', async () => {
  const problems = await problemsIn(
    flow({ transforms: [filter('qtty > 0'), filter('id >')], output: { mode: 'merge' } }),
  );
  expect(blockingProblems(problems)).toHaveLength(3);
  expect(blockingProblems(problems, { force: true })).toMatchObject([{ code: 'merge-keys' }]);
});

test('a flood of one problem is cut short, and still blocks every preview', async () => {
  const keys = Object.fromEntries(Array.from({ length: 5_000 }, (_, index) => [`key${index}`, 1]));
  const checked = await lintJob(flow({ output: keys }), NO_FILES);
  expect(blockingProblems(checked.problems)).toHaveLength(MAX_PROBLEMS_PER_DIAGNOSTIC + 1);
  expect(blockingProblems(upstreamProblems(checked, 'src'))).toHaveLength(1);
});

test('a flood of warnings blocks nothing, and hides no error of the same kind', async () => {
  const drop = { type: 'drop', columns: Array.from({ length: 300 }, (_, index) => `gone${index}`) };
  expect(blockingProblems(await problemsIn(flow({ transforms: [drop] })))).toEqual([]);
  const problems = await problemsIn(flow({ transforms: [drop, filter('nope > 0')] }));
  expect(problems).toHaveLength(MAX_PROBLEMS_PER_DIAGNOSTIC + 2);
  expect(blockingProblems(problems)).toMatchObject([{ node: 's2' }]);
});

test.each([
  [{ rule: 'range', column: 'qty' }, { min: 0 }],
  [{ rule: 'row_count' }, { warn: '> 0' }],
  [{ rule: 'schema', required_columns: [] }, { forbidden_columns: ['ssn'] }],
])('the rule %j checks nothing until it has %j', async (values, more) => {
  const lint = (rule: object) => problemsIn(flow({ transforms: [{ type: 'rule', ...rule }] }));
  expect(await lint(values)).toMatchObject([{ code: 'required-field', message: expect.stringContaining('nothing') }]);
  expect(await lint({ ...values, ...more })).toEqual([]);
});

describe('a preview', () => {
  const blockers = async (text: string, id: string): Promise<(string | undefined)[]> =>
    blockingProblems(upstreamProblems(await lintJob(text, NO_FILES), id)).map(({ node }) => node);

  test('of an unfinished job is blocked only by what feeds it', async () => {
    const text = jobText([
      SOURCE,
      { id: 'good', input: 'src', ...filter('id > 0') },
      { id: 'bad', input: 'good', type: 'filter' },
      { id: 'below', input: 'bad', type: 'distinct' },
      { id: 'adrift', type: 'distinct' },
      { type: 'note' },
    ]);
    expect(await blockers(text, 'good')).toEqual([]);
    expect(await blockers(text, 'below')).toEqual(['bad']);
    expect(await blockers(text, 'adrift')).toEqual(['adrift']);
    expect(await blockers(text.replace('"version"', '"versoin"'), 'good')).toEqual([undefined]);
  });

  test('needs the collect of a variable that it uses, on whichever side that lies', async () => {
    const text = flow({
      transforms: [CHECKPOINT, { ...COLLECT, column: 'gone' }, { type: 'join', with: 'few', on: ['id'] }],
      beside: [SIDE, { id: 'few', input: 'side', ...filter('id IN ({{ids}})') }],
    });
    expect(await blockers(text, 'few')).toEqual(['s2']);
    expect(await blockers(text, 'side')).toEqual([]);
  });
});

test('Run Anyway overrides every doubt about SQL that Spark would accept', async () => {
  const condition = `"qty" > 0 AND name = NULL AND date_format(day, 'yyyy-mm') = name`;
  const problems = await problemsIn(flow({ transforms: [{ type: 'filter', condition }] }));
  expect(blockingProblems(problems)).toHaveLength(3);
  expect(blockingProblems(problems, { force: true })).toEqual([]);
});
