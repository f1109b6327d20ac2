import { expect } from 'vitest';
import { eventually, test } from '../support/editor';
import { SPARK } from '../support/editor-spark';
import { openPipeline } from '../support/pipeline-editor';
import { TINY_DATA_CONFIGS } from '../support/servers';

const notebookOf = (...sources: string[]): object => ({
  cells: sources.map((source) => ({ cell_type: 'code', metadata: {}, source, outputs: [], execution_count: null })),
  metadata: { language_info: { name: 'python' } },
  nbformat: 4,
  nbformat_minor: 4,
});

test('a notebook is published, added by its form and run, and Runs shows its cost', async ({ editor }) => {
  const query = '%%sql\nSELECT id, {label} AS label FROM range(3)';
  await editor.write({
    'jobgraph.json': { clusters: { local: { type: 'local', configs: TINY_DATA_CONFIGS, price_per_hour: 3600 } } },
    'score.ipynb': notebookOf('print("minimum", PARAMETROS["uf_minima"])', query),
  });
  const { page, button, box, select, card, steps } = await openPipeline(editor, { steps: [] });
  await button('Add a Notebook step to Gold').click();
  await page.inspector.getByText('a pipeline runs only published versions').waitFor();

  await button('Publish a notebook…').click();
  await editor.pick('score');
  await editor.notification('Published score.ipynb as version 1').waitFor();
  await select('Published notebook').selectOption('score.ipynb');
  await eventually(() => select('Version').inputValue()).toBe('1');
  await box('Target table').pressSequentially('scores');
  await box('Parameters').pressSequentially('label=a=b\nuf_minima=10');

  await eventually(steps).toEqual([
    {
      id: 'notebook',
      layer: 'gold',
      type: 'notebook',
      notebook: 'score.ipynb',
      version: 1,
      table: 'scores',
      params: { label: 'a=b', uf_minima: '10' },
    },
  ]);

  await page.openPanel('Run');
  await page.panel.getByLabel('Reprocess a period').check();
  await page.panel.getByLabel('First day').fill('2026-01-02');
  await page.panel.getByLabel('Last day').fill('2026-01-01');
  await button('Reprocess').click();
  await page.panel.getByText('Swap them').waitFor();
  await page.panel.getByLabel('Reprocess a period').uncheck();
  await button('Retry').click();
  await page.panel.getByText('has no run to retry').waitFor();
  await page.panel.getByLabel('Layers to run').selectOption('silver');
  await button('Run').click();
  await page.panel.getByText('no step to run in silver').waitFor();

  await page.panel.getByLabel('Layers to run').selectOption('');
  await button('Run').click();
  await card('notebook').getByText('Running').waitFor();
  await button('Cancel').waitFor({ state: 'hidden', ...SPARK });
  await eventually(() => card('notebook').innerText()).toMatch(/Succeeded · 3 rows · .* · cost [1-9]/);
  await eventually(() => page.panel.locator('.run-log').textContent()).toContain('minimum 10');
  for (const theme of ['light', 'high-contrast', 'dark'] as const) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations(), theme).toEqual([]);
  }

  await page.openPanel('Tables');
  await button('gold.scores').click();
  await page.panel.getByRole('gridcell', { name: 'a=b' }).nth(2).waitFor(SPARK);
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  await page.openPanel('Run');

  await button('Clear the result').click();
  await button('Show past runs').click();
  await editor.page.getByRole('treeitem', { name: /^sales, Succeeded.*3 rows.*cost [1-9]/ }).click();
  await page.panel.getByRole('row', { name: /notebook Succeeded 3 rows.*cost [1-9]/ }).waitFor();

  await editor.write({ 'score.ipynb': notebookOf(`${query} WHERE id > 0`) });
  await button('Compare with the draft').click();
  await editor.page.getByRole('tab', { name: /version 1 ↔ draft/ }).waitFor();
  await editor.command('workbench.action.closeActiveEditor');
  await editor.open('score.ipynb');
  await editor.page
    .locator('.notebook-toolbar-container')
    .getByRole('button', { name: /Publish/ })
    .first()
    .click();
  await editor.notification('as version 2').waitFor();
  await editor.command('notifications.clearAll');
  await editor.command('workbench.action.closeActiveEditor');
  await button('Use version 2').waitFor();
  await button('Use version 2').click();
  await eventually(async () => (await steps())[0]?.version).toBe(2);
});
