import { expect } from 'vitest';
import { CanvasPage } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { openPipeline } from '../support/pipeline-editor';

test('the settings pass axe, Delete and undo reach a step, and a step makes its own job', async ({ editor }) => {
  const { page, button, card, steps } = await openPipeline(editor, {
    schedule: { cron: '30 6 * * 1' },
    steps: [{ id: 'raw', layer: 'bronze', type: 'sql', query: 'SELECT 1 AS id', table: 'orders' }],
  });
  await page.view.getByTitle('Change the schedule').click();
  await page.inspector.getByRole('list', { name: 'Next times' }).waitFor();
  expect.soft(await editor.accessibilityViolations()).toEqual([]);

  await card('raw').click();
  await page.press('Delete');
  await eventually(steps).toEqual([]);
  await page.press('ControlOrMeta+z');
  await card('raw').waitFor();

  await button('Add a Job step to Bronze').click();
  await button('New job…').click();
  await editor.answer('Name the job', 'ingest');
  await new CanvasPage(editor, 'ingest.job.json').palette.waitFor();
  await eventually(async () => (await steps())[1]).toMatchObject({ id: 'ingest', job: 'ingest.job.json' });
});

test('a parameter that fills a password in a step’s job is masked', async ({ editor }) => {
  const source = { id: 'rows', type: 'source', format: 'parquet', path: 'in', options: { password: '{login}' } };
  await editor.write({ 'load.job.json': { version: 1, nodes: [source] } });
  const { page } = await openPipeline(editor, {
    params: { login: { type: 'string' }, region: { type: 'string' } },
    steps: [{ id: 'load', layer: 'bronze', type: 'job', job: 'load.job.json' }],
  });
  const panel = await page.openPanel('Run');
  const typeOf = (name: string) => panel.getByLabel(name, { exact: true }).getAttribute('type');
  expect([await typeOf('login'), await typeOf('region')]).toEqual(['password', 'text']);
  await editor.palette('Jobgraph: Run Pipeline');
  await editor.page.locator('.quick-input-widget input[type="password"]').waitFor();
  await editor.page.keyboard.press('Escape');
});
