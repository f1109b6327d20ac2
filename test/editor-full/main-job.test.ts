import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/editor';
import { clusterItem, clustersFile, runFromPalette } from '../support/editor-spark';
import { readRows, testCluster } from '../support/spark';

const JOB = {
  version: 1,
  name: 'orders',
  nodes: [
    { id: 'orders', type: 'source', format: 'csv', path: 'data/orders.csv' },
    { id: 'paid', type: 'filter', input: 'orders', condition: 'amount > 0' },
    { id: 'has_number', type: 'rule', input: 'paid', rule: 'not_null', columns: ['number'] },
    { id: 'lake', type: 'destination', input: 'has_number', format: 'delta', path: 'out/orders', mode: 'merge' },
  ],
};

test('a merge without keys is fixed from Problems, runs into Delta, and merges again over Spark Connect', async ({
  editor,
}) => {
  const connect = testCluster('connect');
  const table = () => readRows('delta', editor.path('out/orders'), { on: 'connect', orderBy: ['number'] });
  await editor.write({
    'jobgraph.json': clustersFile(),
    'data/orders.csv': 'number,customer,amount\n1,Ana,10\n2,Bruno,20\n3,Carla,0\n',
  });
  const canvas = await openCanvas(editor, 'orders.job.json', JOB);

  await editor.quickFix('merge_keys', 'Add merge_keys');
  await focusArrives(canvas.inspector);
  await canvas.type('number');
  await canvas.press('Enter');
  await eventually(async () => (await canvas.values('lake'))?.merge_keys).toEqual(['number']);
  await editor.page.locator('.markers-panel .monaco-list-row', { hasText: 'merge_keys' }).waitFor({ state: 'hidden' });
  await editor.command('workbench.action.closePanel');

  await eventually(() => clusterItem(editor).innerText()).toMatch(/^Spark: local/);
  expect(await (await runFromPalette(editor)).innerText()).toContain('orders wrote 2 rows');
  expect(await table()).toEqual([
    { number: 1, customer: 'Ana', amount: 10 },
    { number: 2, customer: 'Bruno', amount: 20 },
  ]);

  const { profile } = await connect;
  const token = process.env.JOBGRAPH_TEST_TOKEN ?? '';
  await clusterItem(editor).click();
  await editor.pick('Add Cluster');
  await editor.pick('A server at sc://');
  await editor.answer('A name for the cluster', 'shared');
  await editor.answer('Its URL', 'url' in profile ? profile.url : '');
  await editor.answer('relative paths', '');
  await editor.answer('Its token', token);
  await eventually(() => clusterItem(editor).innerText()).toMatch(/^Spark: shared/);

  await editor.write({ 'data/orders.csv': 'number,customer,amount\n2,Bruno,25\n4,Davi,40\n' });
  expect(await (await runFromPalette(editor)).innerText()).toContain('orders wrote 2 rows');
  await eventually(() => canvas.panel.locator('.run-headline').innerText()).toContain('shared');
  expect(await table()).toEqual([
    { number: 1, customer: 'Ana', amount: 10 },
    { number: 2, customer: 'Bruno', amount: 25 },
    { number: 4, customer: 'Davi', amount: 40 },
  ]);

  expect(await editor.read('jobgraph.json')).toContain('${env:SPARK_SHARED_TOKEN}');
  expect(await filesHolding(token, [editor.server.workspace, path.join(editor.server.folder, 'user')])).toEqual([]);
  await clusterItem(editor).click();
  await editor.pick('Spark on this machine');
  await eventually(() => clusterItem(editor).innerText()).toMatch(/^Spark: local/);
}, 600_000);

async function filesHolding(text: string, folders: string[]): Promise<string[]> {
  const entries = await Promise.all(folders.map((folder) => readdir(folder, { recursive: true, withFileTypes: true })));
  const files = entries.flat().flatMap((entry) => (entry.isFile() ? [path.join(entry.parentPath, entry.name)] : []));
  const holds = await Promise.all(files.map(async (file) => (await readFile(file).catch(() => '')).includes(text)));
  return files.filter((_, index) => holds[index]);
}
