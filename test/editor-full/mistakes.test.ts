/** What the editor says of steps that cannot work, and that it keeps quiet about those that can. */
import { expect } from 'vitest';
import { publishNotebook } from '../../runner/pipelines/publish';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';
import { openForms } from '../support/inspector';
import { notebook, notebookStep } from '../support/notebooks';
import { openPipeline } from '../support/pipeline-editor';
import { button, FILES, headline, ORDERS, writing } from '../support/run-panel';

const MISTAKES: Record<string, object> = {
  no_range: { type: 'rule', rule: 'range', column: 'qty' },
  no_count: { type: 'rule', rule: 'row_count' },
  no_columns: { type: 'rule', rule: 'schema' },
  reversed: { type: 'rule', rule: 'range', column: 'qty', min: 9, max: 1 },
  text_bound: { type: 'rule', rule: 'range', column: 'qty', max: '1,000' },
  unclosed: { type: 'rule', rule: 'regex', column: 'status', pattern: '^(paid' },
  bare: { type: 'group_by', by: ['status'], agg: ['qty AS n'] },
  twice: { type: 'group_by', by: ['status'], agg: ['sum(qty) AS n', 'max(qty) AS n'] },
  summed: { type: 'with_column', column: 'total', expression: 'sum(qty)' },
  windowed: { type: 'filter', condition: 'row_number() OVER (ORDER BY id) = 1' },
  qualified: { type: 'sql', query: 'SELECT * FROM _df QUALIFY row_number() OVER (ORDER BY id) = 1' },
  misnamed: { type: 'sql', query: 'SELECT * FROM df' },
};

test('each step that cannot work is an issue', async ({ editor }) => {
  const steps = Object.entries(MISTAKES).map(([id, step]) => ({ id, ...step }));
  const { canvas } = await openForms(editor, steps);
  const issues = await canvas.openPanel('Issues');
  for (const id of Object.keys(MISTAKES)) await issues.getByText(`${id} › `).first().waitFor();
  await editor.screenshot('mistakes');
});

test('a clean CSV run has a quiet log, and a nested key with a colon is pinned', async ({ editor }) => {
  await editor.write({ ...FILES, 'events.json': '{"of": {"a:b": 1}}' });
  const events = { id: 'events', type: 'source', format: 'json', path: 'events.json' };
  const nodes = [ORDERS, writing('orders'), events, { ...writing('events'), id: 'copy', path: 'copy' }];
  const canvas = await openCanvas(editor, 'clean.job.json', { nodes });
  await editor.command('jobgraph.previewNode', editor.uri(canvas.file), 'events');
  await button(canvas, 'Pin Schema').click(SPARK);
  await eventually(async () => (await canvas.values('events'))?.schema).toBe('of struct<`a:b`:bigint>');

  await canvas.openPanel('Run');
  await button(canvas, 'Run').click();
  expect(await headline(canvas)).toBe('Succeeded');
  expect(await canvas.panel.textContent()).not.toMatch(/does not conform|Exception/);
});

test('the palette runs a pipeline with the period shown, and a parameter is a LIMIT', async ({ editor }) => {
  await editor.write({
    'jobgraph.json': clustersFile(),
    'top.ipynb': notebook('%%sql\nSELECT id FROM range(5) LIMIT {top}'),
  });
  await publishNotebook(editor.path('top.ipynb'));
  const { page, card } = await openPipeline(editor, { steps: [notebookStep('top', { params: { top: '2' } })] });
  await card('top').click();
  await eventually(() => page.inspector.locator('option').allInnerTexts()).toEqual(
    expect.arrayContaining(['Replace the table', 'A cluster for this run']),
  );
  await editor.screenshot('step form');

  await page.openPanel('Run');
  await page.panel.getByLabel('Reprocess a period').check();
  await page.panel.getByLabel('First day').fill('2026-01-02');
  await page.panel.getByLabel('Last day').fill('2026-01-01');
  await editor.palette('Jobgraph: Run Pipeline');
  await page.panel.getByText('Swap them').waitFor();

  await page.panel.getByLabel('Reprocess a period').uncheck();
  await editor.palette('Jobgraph: Run Pipeline');
  await eventually(() => card('top').innerText(), SPARK.timeout).toMatch(/Succeeded · 2 rows/);
  expect(await page.panel.textContent()).not.toContain('FileNotFoundException');
});
