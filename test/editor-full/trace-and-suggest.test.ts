import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';
import { repository } from '../support/repository';
import { invokeTool } from '../support/scripted-model';

const ORDERS = Array.from({ length: 150 }, (_, at) => `${at + 1},${['paid', 'void', 'paid'][at % 3]},${at % 4}`);

const FILES = { 'jobgraph.json': clustersFile(), 'orders.csv': ['id,status,qty', ...ORDERS].join('\n') };

const JOB = {
  version: 1,
  name: 'orders',
  nodes: [
    { id: 'orders', type: 'source', format: 'csv', path: 'orders.csv', schema: 'id INT, status STRING, qty INT' },
    { id: 'paid', type: 'filter', input: 'orders', condition: "qty >= 0 AND status = 'paid'" },
    { id: 'out', type: 'destination', input: 'paid', format: 'json', path: 'out' },
  ],
};

test('a dropped row is traced to its filter, and ticked suggestions become a check', async ({ editor }) => {
  await editor.write(FILES);
  const canvas = await openCanvas(editor, 'orders.job.json', JOB);
  const { panel } = canvas;
  await editor.command('jobgraph.previewNode', editor.uri('orders.job.json'), 'orders');
  await panel.getByRole('grid').waitFor(SPARK);
  await panel.locator('.grid-row').nth(1).getByRole('gridcell').first().click({ button: 'right' });
  await canvas.view.getByRole('menuitem', { name: 'Trace This Value from Here' }).click();
  await panel.getByRole('heading', { name: 'Traced 1 row of orders: no destination gets any.' }).waitFor(SPARK);
  await canvas.node('paid').getByText("Dropped: status = 'paid'").waitFor();
  expect(await panel.getByRole('row', { name: /^paid/ }).innerText()).toContain("status = 'void'");
  expect(await canvas.surface.locator('.trace-count text').allTextContents()).toEqual(['1', '0']);
  await editor.screenshot('trace-shown');

  await canvas.openPanel('Preview');
  await panel.getByRole('button', { name: 'Suggest Rules' }).click();
  await panel.getByText('id is unique').click(SPARK);
  await panel.getByText('status is paid or void').click();
  await editor.screenshot('suggest-shown');
  await panel.getByRole('button', { name: 'Add a Check' }).click();
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['orders>check', 'check>paid']));
  expect((await canvas.values('check'))?.rules).toEqual([
    { rule: 'unique', columns: ['id'] },
    { rule: 'invalid_count', column: 'status', valid_values: ['paid', 'void'] },
  ]);
});

test('a coding agent gets lineage, a diff and a trace, and values only once the user has seen them', async ({
  editor,
}) => {
  const path = 'project/orders.job.json';
  await editor.write({ [path]: JOB });
  const edited = JSON.stringify(JOB).replace('qty >= 0', 'qty >= 1');
  repository({ ...FILES, 'orders.job.json': JOB }, { 'orders.job.json': edited }, editor.path('project'));
  await editor.open(path, 'text');
  const answer = async (question: string, button: string): Promise<string> => {
    const dialog = editor.page.locator('.monaco-dialog-box', { hasText: question });
    await dialog.waitFor(SPARK);
    const words = await dialog.innerText();
    await dialog.getByRole('button', { name: button, exact: true }).click();
    await dialog.waitFor({ state: 'detached' });
    return words;
  };

  const lineage = () => invokeTool(editor, 'column_lineage', { table: 'out', column: 'qty' }).catch(String);
  await eventually(lineage).toContain(`{"file":"${path}","node":"orders","column":"qty"}`);
  expect(await invokeTool(editor, 'diff_job', { path })).toMatch(/paid \(filter\) is changed[^]*\+ qty >= 1/);

  const traced = invokeTool(editor, 'trace_rows', { path, where: 'id = 2', values: true });
  expect(await answer('Trace rows through a job', 'Yes')).toMatch(/on.local[^]*id.=.2/);
  expect(await answer('Send these values', 'Cancel')).toContain("paid: status = 'void'");
  expect(await traced).toMatch(/status = 'paid' is false[^]*withheld/);
  expect(await traced).not.toContain('void');

  const compared = invokeTool(editor, 'diff_job', { path, data: true, key: ['id'], values: true });
  await answer('Compare the rows', 'Yes');
  await answer('Send these values', 'Send');
  expect(await compared).toMatch(/The rows of out: 25 removed[^]*out, removed: id = \d+, status = "paid", qty = 0/);
});
