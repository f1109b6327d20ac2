import { expect } from 'vitest';
import { RUN_COMMAND } from '../../core/protocol/run';
import { CanvasPage, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clusterItem, clustersFile, COPY_JOB, runFromPalette, SPARK } from '../support/editor-spark';
import { freePort } from '../support/servers';

test('New Job makes an empty job, and never replaces one', async ({ editor }) => {
  await editor.write({ 'taken.job.json': COPY_JOB });
  await editor.palette('Jobgraph: New Job');
  await editor.pick('Empty job');
  await editor.answer('Name the job', 'taken');
  await editor.page.getByText('A job of this name is here already').first().waitFor();
  await editor.answer('New Job', 'pedidos do mês');
  await new CanvasPage(editor, 'pedidos do mês.job.json').palette.waitFor();
  expect(JSON.parse(await editor.read('pedidos do mês.job.json'))).toEqual({
    version: 1,
    name: 'pedidos do mês',
    nodes: [],
  });
  expect(JSON.parse(await editor.read('taken.job.json'))).toEqual(COPY_JOB);
});

test('New Pipeline makes a pipeline, which Run Pipeline hands to its Run panel', async ({ editor }) => {
  await editor.palette('Jobgraph: New Pipeline');
  await editor.answer('Name the pipeline', 'nightly');
  const page = new CanvasPage(editor, 'nightly.pipeline.json');
  await page.surface.getByRole('heading', { name: 'Gold' }).waitFor();
  expect(JSON.parse(await editor.read(page.file))).toMatchObject({ name: 'nightly', steps: [] });
  await editor.palette('Jobgraph: Run Pipeline');
  await page.panel.locator('.run-notice', { hasText: 'no step' }).waitFor();
});

test('a missing token, an unreachable cluster and one that has gone each say what to do', async ({ editor }) => {
  const far = { type: 'connect', url: `sc://localhost:${await freePort()}`, token: '${env:FAR_TOKEN}' };
  await editor.write({ 'team/jobgraph.json': { clusters: { far } }, 'team/rows.csv': 'id\n1\n' });
  const canvas = await openCanvas(editor, 'team/copy.job.json', COPY_JOB);
  await clusterItem(editor).click();
  await editor.pick('Spark Connect at');
  await eventually(() => clusterItem(editor).innerText()).toMatch(/^Spark: far/);

  await (await runFromPalette(editor)).getByRole('button', { name: 'Set FAR_TOKEN' }).click();
  await editor.answer('FAR_TOKEN', 'a-token-of-some-length');
  await editor.notification('Stored FAR_TOKEN').waitFor();
  await editor.command('notifications.clearAll');
  const run = canvas.panel.getByRole('button', { name: 'Run', exact: true });
  await run.click();
  await canvas.panel
    .locator('.run-notice', { hasText: 'cannot be reached' })
    .getByRole('button', { name: 'Open jobgraph.json' })
    .waitFor();

  await editor.write({ 'team/jobgraph.json': {} });
  await run.click();
  await canvas.panel.locator('.run-notice', { hasText: 'There is no cluster named "far"' }).waitFor();
  await eventually(() => clusterItem(editor).getAttribute('aria-label')).toContain('no cluster named far');
});

test('Check Prerequisites lists what it found', async ({ editor }) => {
  await editor.palette('Jobgraph: Check Prerequisites');
  await editor.page
    .locator('.quick-input-list .monaco-list-row:has(.codicon-pass)', { hasText: 'Java' })
    .waitFor(SPARK);
});

test('from the text, a job is analysed, previewed at the cursor and run by the server’s own command', async ({
  editor,
}) => {
  await editor.write({ 'jobgraph.json': clustersFile(), 'rows.csv': 'id\n7\n', 'copy.job.json': COPY_JOB });
  await editor.open('copy.job.json', 'text');
  await editor.command('jobgraph.learnColumns');
  await editor.notification(/Learned the columns of \d nodes?/).waitFor();

  await editor.command('cursorMove', { to: 'down', value: 6 });
  await editor.palette('Jobgraph: Preview Node');
  await editor.webview
    .getByRole('grid', { name: 'Rows of rows' })
    .getByRole('gridcell', { name: '7', exact: true })
    .waitFor(SPARK);
  expect(await editor.evaluate((vscode) => vscode.window.visibleTextEditors.length)).toBe(1);

  await editor.command(RUN_COMMAND, editor.uri('copy.job.json'), { cluster: 'local' });
  await editor.notification('copy wrote 1 row to result').waitFor();
});
