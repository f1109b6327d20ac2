/** The ways between a canvas and VS Code's own views and dialogs. */
import { expect } from 'vitest';
import { CanvasPage, JOINED_JOB, openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/editor';
import { run } from '../support/editor-tools';
import { openForms } from '../support/inspector';

const MISSPELT = JSON.stringify(JOINED_JOB, null, 2).replace('qty > 1', 'qtty > 1');

test('the code link in Problems selects the node and focuses the field', async ({ editor }) => {
  await editor.write({ 'my jobs/problem.job.json': MISSPELT });
  await editor.open('my jobs/problem.job.json', 'text');
  await (await editor.problem('qtty')).getByText('unknown-column').click();
  const canvas = new CanvasPage(editor, 'my jobs/problem.job.json');
  await focusArrives(canvas.field('Condition'));
  expect(await canvas.selected()).toEqual(['big']);
});

test('a canvas copies its JSON, and leads to the line where its text broke on disk', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'broken.job.json', JOINED_JOB);
  await (await canvas.openPanel('JSON')).getByRole('button', { name: 'Copy the Compiled JSON' }).click();
  await eventually(() => editor.evaluate((vscode) => vscode.env.clipboard.readText())).toContain('qty > 1');

  const good = await canvas.text();
  const line = good.split('\n').findIndex((text) => text.includes('qty > 1')) + 1;
  await editor.write({ 'broken.job.json': good.replace('"qty > 1"', '"qty > 1') });
  await canvas.view.getByRole('button', { name: `Go to line ${line}` }).click();
  await eventually(() => editor.evaluate(({ window }) => window.activeTextEditor?.selection.start.line)).toBe(line - 1);
  expect(editor.ownErrors).toEqual([]);
});

test('Browse chooses a file in VS Code’s dialog', async ({ editor }) => {
  await editor.write({ 'more/{a}.csv': 'id\n1\n' });
  const { canvas, show, button } = await openForms(editor, []);
  await show('orders');
  await button('Browse').click();
  await editor.webview.getByRole('menuitem', { name: 'Choose a file…' }).click();
  await editor.pick('more');
  await editor.pick('{a}.csv');
  await eventually(() => canvas.values('orders')).toMatchObject({ path: 'more/{!a}.csv' });
});

test('a git diff opens as text', async ({ editor }) => {
  const git = (...args: string[]) => run('git', ['-C', editor.path('repo'), ...args]);
  await editor.write({ 'repo/diff.job.json': JOINED_JOB });
  await git('init', '-q');
  await git('add', '.');
  await editor.write({ 'repo/diff.job.json': { ...JOINED_JOB, name: 'changed' } });

  await editor.command('git.openRepository', editor.path('repo'));
  const diff = editor.page.locator('.monaco-diff-editor');
  await eventually(async () => {
    await editor.evaluate(
      (vscode, file) => vscode.commands.executeCommand('git.openChange', vscode.Uri.file(file)).then(() => undefined),
      editor.path('repo/diff.job.json'),
    );
    return diff.count();
  }).toBe(1);
  await diff.locator('.view-line', { hasText: '"changed"' }).waitFor();
  await editor.command('git.close');
});

test('a data file in the Explorer starts a job that reads it', async ({ editor }) => {
  await editor.write({ 'data/people.csv': 'name;age\na;1\n' });
  await editor.command('workbench.view.explorer');
  await editor.evaluate(
    (vscode, file) => vscode.commands.executeCommand('revealInExplorer', vscode.Uri.file(file)),
    editor.path('data/people.csv'),
  );
  await editor.page.getByRole('treeitem', { name: 'people.csv' }).click({ button: 'right' });
  await editor.menu('New Job from This File');
  await editor.answer('Name the job', 'people');
  const canvas = new CanvasPage(editor, 'data/people.job.json');
  await canvas.select('rows');
  await canvas.inspector.getByText('age', { exact: true }).waitFor();
  expect(await canvas.values('rows')).toMatchObject({ format: 'csv', path: 'people.csv' });
});
