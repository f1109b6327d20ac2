import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { eventually, test, type EditorWindow } from '../support/editor';
import { clustersFile, runFromPalette, SPARK } from '../support/editor-spark';
import { linked } from '../support/jobs';
import { chain } from '../support/projects';
import { repository } from '../support/repository';

const ORDERS = 'id,customer,status,amount\n1,Ann,paid,120\n2,Bo,paid,8\n3,Cy,refunded,40\n4,Di,open,75\n';

const orders = (condition: string, net: string, last: JsonObject): JsonObject => ({
  version: 1,
  name: 'orders',
  nodes: linked(
    { id: 'orders', type: 'source', format: 'csv', path: 'orders.csv' },
    { id: 'counted', type: 'filter', condition },
    { id: 'priced', type: 'with_column', columns: { net } },
    last,
    { id: 'clean', type: 'destination', format: 'json', path: 'lake/clean' },
  ),
});
const BEFORE = orders("status = 'paid'", 'amount - 5', { id: 'once', type: 'distinct' });
const AFTER = orders("status <> 'refunded' AND amount > 10", 'amount - 6', {
  id: 'sorted',
  type: 'sort',
  columns: ['id'],
});

async function passesAxeInThemes(editor: EditorWindow): Promise<void> {
  for (const theme of ['light', 'dark'] as const) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations(), theme).toEqual([]);
  }
}

test('a job is compared with HEAD, from its nodes down to its rows', async ({ editor }) => {
  const files = { 'jobgraph.json': clustersFile(), 'orders.csv': ORDERS, 'orders.job.json': BEFORE };
  repository(files, { 'orders.job.json': AFTER }, editor.workspace);
  await editor.open('orders.job.json', 'text');
  await editor.page.locator('.editor-actions').getByRole('button', { name: 'Compare with…' }).click();
  await editor.page.locator('.quick-input-list').getByText('Add the job').first().waitFor();
  await editor.pick('The last commit');

  const view = editor.webview;
  await editor.page.getByRole('tab', { name: 'orders ↔ HEAD' }).waitFor();
  await view.getByRole('group', { name: 'counted, changed' }).click();
  const change = view.getByRole('region', { name: 'counted' });
  expect(await change.locator('del, ins').allTextContents()).toEqual([
    "status = 'paid'",
    "status <> 'refunded' AND amount > 10",
  ]);

  await view.getByRole('button', { name: 'Compare Rows' }).click();
  const rows = view.getByRole('region', { name: 'Rows of clean' });
  await rows.getByText('2 added, 2 removed').waitFor(SPARK);
  await rows.getByRole('button', { name: 'Pair rows by id' }).click();
  await rows.getByText('1 added, 1 changed, 1 removed').waitFor(SPARK);
  await rows.getByRole('cell', { name: '115 → 114' }).waitFor();
  expect(existsSync(editor.path('lake'))).toBe(false);
  await passesAxeInThemes(editor);
  expect(editor.ownErrors).toEqual([]);
});

test('the lineage view shows a table’s last run, lights a column’s path, and opens a node', async ({ editor }) => {
  const total = { type: 'group_by', by: ['customer'], agg: ['sum(net) AS revenue'] };
  await editor.write({
    'jobgraph.json': clustersFile(),
    'orders.csv': ORDERS,
    'orders.job.json': AFTER,
    'revenue.job.json': chain({ format: 'json', path: 'lake/clean' }, [total], 'lake/revenue'),
  });
  // Open files reach the index without waiting for a watcher.
  await editor.open('revenue.job.json', 'text');
  await editor.open('orders.job.json', 'text');
  await runFromPalette(editor);
  await editor.command('notifications.clearAll');
  await editor.palette('Jobgraph: Show Lineage');

  const graph = editor.webview.getByRole('main');
  const clean = graph.getByRole('group', { name: /^Table lake\/clean/ });
  await clean.getByText('2 rows').waitFor();
  await clean.getByRole('button', { name: /^net/ }).click();
  const lit = async () => (await graph.locator('[data-lit] > :first-child').allTextContents()).sort();
  await eventually(lit).toEqual(['amount', 'net', 'revenue']);
  await passesAxeInThemes(editor);

  await graph.getByText('lake/revenue').dblclick();
  // For a moment both webviews show, which a locator refuses.
  await eventually(() => editor.webview.locator('.selected[data-id="out"]').count()).toBe(1);
  expect(editor.ownErrors).toEqual([]);
});
