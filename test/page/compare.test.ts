import { expect } from 'vitest';
import type { ComparisonOutcome, DataOptions, DestinationDiff } from '../../core/diff/comparison';
import type { JsonObject } from '../../core/syntax/json';
import type { BarePage } from '../support/bare-page';
import { jsonDestination, jsonSource, linked } from '../support/jobs';
import { eventually, test } from '../support/page';
import { Uri, workspace } from '../support/page-vscode';
import { repository } from '../support/repository';

const FILE = 'orders.job.json';
const job = (...nodes: JsonObject[]): JsonObject => ({
  version: 1,
  nodes: linked(jsonSource('orders'), ...nodes, jsonDestination('out')),
});
const keep = (condition: string): JsonObject => ({ id: 'keep', type: 'filter', condition });
const BEFORE = job(keep('amount > 0'), { id: 'once', type: 'distinct' });
const AFTER = job(keep("amount > 10 AND note <> '<b>x</b>'"), { id: 'top', type: 'limit', count: 3 });

async function compare(editor: BarePage, after: JsonObject) {
  repository({ [FILE]: BEFORE }, { [FILE]: after }, editor.workspace);
  await workspace.openTextDocument(Uri.file(editor.path(FILE)));
  await editor.command('jobgraph.compareWith', Uri.file(editor.path(FILE)), 'HEAD');
  const { page } = editor;
  return {
    page,
    changes: page.getByRole('complementary', { name: 'Changes' }),
    card: (id: string) => page.locator(`.react-flow__node[data-id="${id}"]`),
  };
}

test('one canvas has both versions, with each field’s old and new value, and works by keyboard', async ({ editor }) => {
  const { page, changes, card } = await compare(editor, AFTER);
  await changes.getByText('1 added, 2 changed, 1 removed').waitFor();
  const labels = () => page.locator('.react-flow__node').evaluateAll((all) => all.map((each) => each.ariaLabel));
  await eventually(labels).toEqual([
    'orders, unchanged',
    'keep, changed',
    'top, added',
    'out, changed',
    'once, removed',
  ]);
  await eventually(() =>
    Promise.all(['added', 'removed'].map((kind) => page.locator(`.link-${kind}`).count())),
  ).toEqual([2, 2]);
  const kept = changes.getByRole('region', { name: 'keep' });
  expect(await kept.locator('del, ins').allTextContents()).toEqual([
    'amount > 0',
    "amount > 10 AND note <> '<b>x</b>'",
  ]);
  expect(await editor.accessibilityViolations()).toEqual([]);

  await page.getByRole('button', { name: 'Compare Rows' }).focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await eventually(() => kept.getAttribute('aria-current')).toBe('true');
  await page.keyboard.press('ArrowLeft');
  await card('orders').and(page.locator('.selected:focus')).waitFor();
  await kept.getByRole('button', { name: /^Changed keep/ }).focus();
  await page.keyboard.press('ArrowDown');
  await card('top').and(page.locator('.selected')).waitFor();

  await card('keep').dblclick();
  await page.getByRole('complementary', { name: 'Inspector' }).getByText('amount > 10').waitFor();
});

test('it follows edits, and outlives a broken text', async ({ editor }) => {
  const { page, changes } = await compare(editor, { ...BEFORE, layout: { keep: [5, 5] } });
  await changes.getByText('No change').waitFor();
  await editor.write({ [FILE]: { ...BEFORE, on_failure: 'warn' } });
  await changes.getByRole('region', { name: 'Settings' }).getByText('warn').waitFor();
  await editor.write({ [FILE]: '{ "nodes": [' });
  await page.getByRole('alert').getByText('is broken at line 1').waitFor();
  expect(await changes.getByRole('status').innerText()).toBe('settings changed');
  await editor.command('jobgraph.compareWith', Uri.file(editor.path(FILE)), 'nowhere');
  await page.getByRole('main').getByText('git knows no commit "nowhere"').waitFor();
});

const ROWS: DestinationDiff = {
  ...{ node: 'out', before: 4, after: 4, added: 1, removed: 1, changed: 0, repeatedKeys: 0, unrepeatable: [] },
  writeChanges: [],
  keys: [],
  columns: ['note', 'id'].map((name) => ({ name, before: 'string', after: 'string', changed: 0 })),
  rows: [
    { before: null, after: ['<i>new</i>', '7'], differing: [] },
    { before: [null, '7'], after: null, differing: [] },
  ],
};
const PAIRED: DestinationDiff = {
  ...{ ...ROWS, added: 0, removed: 0, changed: 1, keys: ['id'] },
  columns: ROWS.columns.map((column, at) => ({ ...column, changed: 1 - at })),
  rows: [{ before: [null, '7'], after: ['<i>new</i>', '7'], differing: [0] }],
};

test('rows pair by the key that the user chooses, and say when they are out of date', async ({ editor }) => {
  const ofServer = editor.askSpark.getMockImplementation()!;
  editor.askSpark.mockImplementation(async (method, { data, ...params }: { data?: DataOptions }) => {
    const outcome = (await ofServer(method, params)) as ComparisonOutcome;
    if (data && outcome.status === 'succeeded')
      outcome.comparison.data = [data.keys?.out?.[0] === 'id' ? PAIRED : ROWS];
    return outcome;
  });
  const { page, card } = await compare(editor, AFTER);
  await page.getByRole('button', { name: 'Compare Rows' }).click();
  const rows = page.getByRole('region', { name: 'Rows of out' });
  await rows.getByText('1 added, 1 removed (4 rows before, 4 now)').waitFor();
  expect(await card('out').locator('.row-counts').textContent()).toBe('+1−1');

  await rows.getByRole('button', { name: 'Pair rows by id' }).press('Enter');
  await eventually(() => rows.locator('tbody :is(th, td)').allTextContents()).toEqual([
    'Changed',
    '7',
    'NULL → <i>new</i>',
  ]);
  expect(await editor.accessibilityViolations()).toEqual([]);

  await editor.write({ [FILE]: job(keep('amount > 20')) });
  await page.getByText('The job has changed since these rows were compared.').waitFor();
  expect(await page.locator('.row-counts').count()).toBe(0);
});
