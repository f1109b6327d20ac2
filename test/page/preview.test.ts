import { expect } from 'vitest';
import { previewNodeNotice, previewRequest } from '../../core/protocol/run-canvas';
import { profileColumns } from '../../core/run/profile';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/page';

test('a preview says when its types come from a sample, and Pin Schema takes those of all rows', async ({ editor }) => {
  editor.jobs.handle(previewRequest, ({ node, sample }) => {
    const table = { columns: [{ name: 'id', type: sample ? 'int' : 'string' }], rows: [[sample ? 7 : '7']] };
    const facts = { truncated: true, sampled: [], increments: [], warnings: [], seconds: 0 };
    const typeSample = sample ? { node, lines: 1_000 } : undefined;
    const preview = { node, ...table, ...facts, typeSample, profile: profileColumns(table) };
    return { outcome: { status: 'succeeded', preview } as const };
  });
  const nodes = [{ id: 'orders', type: 'source', format: 'csv', path: 'orders.csv' }];
  const canvas = await openCanvas(editor, 'a.job.json', { version: 1, nodes });
  editor.jobs.active?.notify(previewNodeNotice, { node: 'orders' });
  await canvas.panel.getByRole('button', { name: 'Use All Rows' }).waitFor();
  expect(await canvas.panel.locator('.run-notice').innerText()).toContain(
    'Sampled. The columns and types of orders come from its first 1,000 lines',
  );
  await canvas.panel.getByRole('button', { name: 'Pin Schema' }).click();
  await eventually(async () => (await canvas.values('orders'))?.schema).toBe('id string');
});
