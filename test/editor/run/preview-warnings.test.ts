import { expect } from 'vitest';
import { openCanvas } from '../../support/canvas';
import { test } from '../../support/editor';
import { clustersFile, SPARK, uriOf } from '../../support/editor-spark';

test('a preview says why columns stay text', async ({ editor }) => {
  await editor.write({ 'jobgraph.json': clustersFile(), 'days.csv': 'ordered,shipped\n01/02/2026,03/02/2026\n' });
  const nodes = [{ id: 'days', type: 'source', format: 'csv', path: 'days.csv' }];
  const { panel } = await openCanvas(editor, 'days.job.json', { version: 1, nodes });
  await editor.command('jobgraph.previewNode', await uriOf(editor, 'days.job.json'), 'days');
  await panel.getByRole('grid').waitFor(SPARK);
  await panel.getByText('2 warnings').click();
  expect(await panel.locator('.run-notice').innerText()).toMatch(/days: .*ordered.*dateFormat[^]*days: .*shipped/);
});
