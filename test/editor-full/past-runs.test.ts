/** What the editor says of runs, previews and tests after things have changed. Its window is reloaded, so is its own. */
import { existsSync, renameSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { listRuns } from '../../runner/history/history';
import { publishNotebook } from '../../runner/pipelines/publish';
import { CanvasPage, openCanvas } from '../support/canvas';
import { EditorWindow, eventually } from '../support/editor';
import { clusterItem, clustersFile, SPARK } from '../support/editor-spark';
import { notebook, notebookStep, sqlStep } from '../support/notebooks';
import { openPipeline } from '../support/pipeline-editor';
import { button as panelButton, headline, writing } from '../support/run-panel';
import { startConnectServer } from '../support/servers';

let editor: EditorWindow;
let connect: Awaited<ReturnType<typeof startConnectServer>>;

beforeAll(async () => {
  connect = await startConnectServer();
  editor = await EditorWindow.launch({ env: { SPARK_TOKEN: connect.token } });
}, 180_000);
afterAll(() => Promise.all([editor.close(), connect.kill()]));
beforeEach(async ({ task, onTestFailed }) => {
  onTestFailed(async () => console.error(await editor.screenshot(`failed ${task.name}`), await editor.log()));
  await editor.reset();
});

test('a token without TLS is explained, and the flame goes with its cluster', async () => {
  const profileAt = (url: string) => ({
    default_cluster: 'dev',
    clusters: { dev: { type: 'connect', url, token: '${env:SPARK_TOKEN}' } },
  });
  await editor.write({ 'jobgraph.json': profileAt(connect.url.replace('localhost', '127.0.0.1')) });
  await eventually(() => clusterItem(editor).innerText()).toMatch(/^Spark: dev/);
  await editor.palette('Jobgraph: Test Cluster');
  await editor.notification(`If the server has no TLS, write ${connect.url}`).waitFor(SPARK);

  await editor.write({ 'jobgraph.json': profileAt(connect.url) });
  await editor.palette('Jobgraph: Test Cluster');
  const state = () => clusterItem(editor).getAttribute('aria-label');
  await eventually(state, SPARK.timeout).toContain('Spark is warm');
  await connect.kill();
  await eventually(state, SPARK.timeout).toContain('It starts with the next run');
});

test('a past run follows its job, and no preview, rule or test claims what is no longer so', async () => {
  const { page } = editor;
  await editor.write({
    'jobgraph.json': clustersFile(),
    'jobs/in/a.json': '{"id": 9007199254740993, "of": {"a b": 1}}',
  });
  const rule = { id: 'has_id', type: 'rule', input: 'rows', rule: 'not_null', columns: ['id'] };
  const source = { id: 'rows', type: 'source', format: 'json', path: '{folder}' };
  const job = { version: 1, params: { folder: { default: 'in' } }, nodes: [source, rule, writing('has_id')] };
  const first = await openCanvas(editor, 'jobs/a.job.json', job);
  await first.openPanel('Run');
  await panelButton(first, 'Run').click();
  expect(await headline(first)).toBe('Succeeded');
  await panelButton(first, 'Show past runs').click();
  await editor.command('workbench.action.closeAllEditors');

  renameSync(editor.path('jobs/a.job.json'), editor.path('jobs/b.job.json'));
  await editor.write({ 'jobs/jobgraph.json': clustersFile() });
  const pastRun = page.getByRole('treeitem', { name: /^a, Succeeded.*of work/ });
  await pastRun.click();
  await editor.pick('jobs/b.job.json');
  await new CanvasPage(editor, 'jobs/b.job.json').panel.getByText(/of work\) · local · folder = in/).waitFor();
  await editor.command('workbench.action.closeAllEditors');
  await editor.evaluate(
    ({ workspace, WorkspaceEdit, Uri }, [from = '', to = '']) => {
      const edit = new WorkspaceEdit();
      edit.renameFile(Uri.file(from), Uri.file(to));
      return workspace.applyEdit(edit);
    },
    [editor.path('jobs/b.job.json'), editor.path('jobs/c.job.json')],
  );
  await eventually(async () => (await listRuns(editor.workspace))[0]?.file).toBe(editor.path('jobs/c.job.json'));
  await pastRun.click();
  const canvas = new CanvasPage(editor, 'jobs/c.job.json');
  await canvas.node('has_id').getByText('Passed').waitFor();
  const edited = [{ ...source, path: 'in' }, { ...rule, columns: ['of'] }, writing('has_id')];
  await editor.write({ 'jobs/c.job.json': { version: 1, nodes: edited } });
  await canvas.panel.getByRole('row', { name: /Edited has_id/ }).waitFor();
  expect.soft(await editor.webview.getByText('Passed').count()).toBe(0);
  await editor.screenshot('a past run of an edited job');

  await canvas.panel.getByText('Log', { exact: true }).click();
  await panelButton(canvas, 'Open the Log').click();
  await page.getByRole('tab', { name: /\.log/ }).waitFor();
  await editor.palette('Jobgraph: New Job');
  await editor.pick('Empty job');
  await editor.answer('Name the job', 'fresh');
  await eventually(() => existsSync(editor.path('jobs/fresh.job.json'))).toBe(true);
  await editor.command('workbench.action.closeAllEditors');

  await editor.command('jobgraph.previewNode', editor.uri('jobs/c.job.json'), 'rows');
  await canvas.panel.getByRole('grid').waitFor(SPARK);
  await editor.write({ 'jobs/in/a.json': '{"id": 9007199254740995, "of": {"a b": 2}}' });
  await canvas.panel.getByText('Stale').waitFor();
  await panelButton(canvas, 'Make a Test').click();
  await editor.notification('holds real rows').waitFor(SPARK);

  const [made] = JSON.parse(await editor.read('jobs/c.job.test.json')).tests;
  const wrong = { ...made, name: 'wrong', expect: { rows: [{ id: '9007199254740995', of: { 'a b': 3 } }] } };
  await editor.write({ 'jobs/c.job.test.json': { tests: [made, wrong] } });
  await eventually(() => editor.text('jobs/c.job.test.json')).toContain('wrong');
  await editor.command('workbench.view.testing.focus');
  const row = (label: string) => page.locator(`.test-explorer .monaco-list-row[aria-label*="${label}"]`);
  await row('c.job.test.json').click();
  await page.locator('.test-explorer .monaco-list').press('ArrowRight');
  await editor.palette('Test: Run All Tests');
  await row('wrong (Failed').waitFor(SPARK);
  await row('rows (Passed').waitFor();
  await page.locator('.part.panel .monaco-list-row', { hasText: 'The rows differ in of' }).first().click();
  await page
    .locator('.monaco-diff-editor .view-line', { hasText: /^\{\s"of"/ })
    .first()
    .waitFor();
  await editor.write({ 'jobs/c.job.test.json': { tests: [wrong] } });
  await row('rows (').waitFor({ state: 'detached' });
  await row('wrong (Failed').waitFor();
  await editor.screenshot('a failed test after the first is deleted');
});

test('a run that a reload interrupts is shown, and Retry finishes the pipeline as it now stands', async () => {
  const waiting = 'import os, time\nopen("begun", "w").close()\nwhile not os.path.exists("go"): time.sleep(0.1)';
  const query = '%%sql\nSELECT id FROM bronze.raw WHERE id >= CAST({least} AS INT)';
  await editor.write({ 'jobgraph.json': clustersFile(), 'kept.ipynb': notebook(waiting, query) });
  await publishNotebook(editor.path('kept.ipynb'));
  const raw = sqlStep('raw', 'SELECT id FROM range(3)', { layer: 'bronze', load: 'append' });
  const settings = { params: { least: { default: '0' } }, schedule: { timezone: 'Europe/Lisbon' } };
  const { page, button, card } = await openPipeline(editor, { ...settings, steps: [raw, notebookStep('kept')] });
  await page.openPanel('Run');
  await page.panel.getByLabel('Layers to run').selectOption('gold');
  await editor.palette('Jobgraph: Run Pipeline');
  await page.panel.getByText('no step to run in gold').waitFor();
  await page.panel.getByLabel('Layers to run').selectOption('');
  await button('Run').click();
  await vi.waitUntil(() => existsSync(editor.path('begun')), SPARK);

  const reloaded = editor.page.waitForEvent('load');
  await editor.palette('Developer: Reload Window');
  await reloaded;
  await editor.webview.getByText(/The run of .* was interrupted/).waitFor(SPARK);
  await card('kept').getByText('Interrupted').waitFor();
  await editor.screenshot('a pipeline after a reload');
  await editor.palette('Jobgraph: Run Pipeline');
  const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'bronze.raw' });
  await dialog.waitFor();
  await editor.screenshot('a new run over an unfinished one');
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await page.openPanel('Run');
  const steps = [
    raw,
    notebookStep('kept', { id: 'renamed' }),
    sqlStep('whole', 'SELECT * FROM bronze.raw', { layer: 'gold' }),
  ];
  const pipeline = {
    version: 1,
    name: 'sales',
    warehouse: 'lake',
    ...settings,
    schedule: { cron: '0/15 * * * *' },
    steps,
  };
  await editor.write({ go: '', 'kept.ipynb': notebook(waiting, `${query} AND id < 9`), [page.file]: pipeline });
  await editor.webview.getByText(/Every 15 minutes/).waitFor();
  await page.panel.getByRole('textbox', { name: 'least' }).fill('1');
  await page.press('Enter');
  await card('whole')
    .getByText(/Succeeded · 3 rows/)
    .waitFor(SPARK);
  await card('renamed')
    .getByText(/Succeeded · 2 rows/)
    .waitFor();
  await button('Cancel').waitFor({ state: 'hidden' });
  await editor.webview.getByText(/The run of/).waitFor({ state: 'detached' });
  expect.soft(await page.panel.locator('.run-log').textContent()).not.toContain('FileNotFoundException');
  await editor.screenshot('a retried pipeline');
  await button('Retry').click();
  await page.panel.getByText('nothing to retry').waitFor();
  const runs = await listRuns(editor.workspace);
  expect.soft(runs.map(({ status, steps: { length } }) => `${status} ${length}`)).toEqual(['succeeded 3', 'failed 0']);

  await card('renamed').click();
  await button('Compare with the draft').click();
  await editor.page.locator('.monaco-diff-editor .view-line', { hasText: /AND\sid\s<\s9/ }).waitFor();
  await editor.screenshot('a notebook against its draft');
});
