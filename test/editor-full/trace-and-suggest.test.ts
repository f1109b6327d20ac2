import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

const ORDERS = Array.from({ length: 150 }, (_, at) => `${at + 1},${['paid', 'void', 'paid'][at % 3]},${at % 4}`);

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
  await editor.write({ 'jobgraph.json': clustersFile(), 'orders.csv': ['id,status,qty', ...ORDERS].join('\n') });
  const canvas = await openCanvas(editor, 'orders.job.json', JOB);
  const { panel } = canvas;
  await editor.command('jobgraph.previewNode', editor.uri('orders.job.json'), 'orders');
  await panel.getByRole('grid').waitFor(SPARK);
  await panel.locator('.grid-row').nth(1).getByRole('gridcell').first().click({ button: 'right' });
  await editor.screenshot('trace-menu');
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
  await editor.screenshot('suggest-added');
});
