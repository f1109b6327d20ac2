import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

test('a preview says why columns stay text', async ({ editor }) => {
  await editor.write({ 'jobgraph.json': clustersFile(), 'days.csv': 'ordered,shipped\n01/02/2026,03/02/2026\n' });
  const nodes = [{ id: 'days', type: 'source', format: 'csv', path: 'days.csv' }];
  const { panel } = await openCanvas(editor, 'days.job.json', { version: 1, nodes });
  await editor.command('jobgraph.previewNode', editor.uri('days.job.json'), 'days');
  await panel.getByRole('grid').waitFor(SPARK);
  await panel.getByText('2 warnings').click();
  expect(await panel.locator('.run-notice').innerText()).toMatch(/days: .*ordered.*dateFormat[^]*days: .*shipped/);
});

test('a sampled preview says so, and what it learns of the columns feeds lint', async ({ editor }) => {
  const lines = Array.from({ length: 12_000 }, (_, index) => `{"id": ${index}}`);
  await editor.write({ 'jobgraph.json': clustersFile(), 'parts/one.json': lines.join('\n') });
  const canvas = await openCanvas(editor, 'total.job.json', {
    version: 1,
    name: 'total',
    nodes: [
      { id: 'parts', type: 'source', format: 'json', path: 'parts' },
      { id: 'total', type: 'group_by', input: 'parts', agg: ['count(*) AS n'] },
      {
        id: 'wide',
        type: 'sql',
        input: 'parts',
        query: 'SELECT * FROM range(3) PIVOT (count(*) FOR id IN (1 AS one))',
      },
      { id: 'later', type: 'filter', input: 'wide', condition: 'once > 0' },
    ],
  });
  const uri = editor.uri('total.job.json');
  const count = () => canvas.panel.locator('.grid-row').getByRole('gridcell').innerText();
  const warnings = () =>
    editor.evaluate((vscode, file) => {
      const found = vscode.languages.getDiagnostics(vscode.Uri.parse(file));
      return found
        .filter(({ message }) => message.includes('once'))
        .map(({ severity }) => vscode.DiagnosticSeverity[severity]);
    }, uri);

  await editor.command('jobgraph.previewNode', uri, 'total');
  await canvas.panel.getByText('from the first 10,000 rows of parts').waitFor(SPARK);
  expect.soft(await count()).toBe('10000');
  await canvas.panel.getByRole('button', { name: 'Use All Rows' }).click();
  await eventually(count, SPARK.timeout).toBe('12000');
  expect.soft(await canvas.panel.getByText('Sampled').count()).toBe(0);

  expect.soft(await warnings()).toEqual([]);
  await editor.command('jobgraph.previewNode', uri, 'wide');
  await canvas.panel.getByRole('grid', { name: 'Rows of wide' }).waitFor(SPARK);
  await eventually(warnings).toEqual(['Warning']);
});
