import { expect } from 'vitest';
import { CanvasPage, JOINED_JOB, joinedJobWith, openCanvas } from '../support/canvas';
import { eventually, test, type EditorWindow } from '../support/editor';
import { run } from '../support/editor-tools';

const NO_AUTOSAVE = { '[jobgraph]': { 'files.autoSave': 'off' } };

const saveStatus = (editor: EditorWindow) => async () =>
  (await editor.statusBar.locator('[id$="editor.saved"]').textContent())?.trim();

async function appendToCondition(canvas: CanvasPage, text: string): Promise<void> {
  await canvas.select('big');
  await canvas.field('Condition').click();
  await canvas.press('End');
  await canvas.type(text);
}

test('edits save themselves, and closing saves the last keystrokes without asking', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'auto.job.json', JOINED_JOB);
  await appendToCondition(canvas, '0');
  await eventually(() => editor.read('auto.job.json')).toContain('"qty > 10"');
  await eventually(saveStatus(editor)).toBe('Saved');

  // The first time the host still holds all the keystrokes. The second time, a word has made the file dirty.
  for (const [typed, saved] of [
    ['99', '"qty > 1099"'],
    [' OR id', '"qty > 1099 OR id"'],
  ] as const) {
    await appendToCondition(await openCanvas(editor, 'auto.job.json'), typed);
    await editor.page.locator('.tab.active .tab-actions a').click();
    await eventually(() => editor.read('auto.job.json')).toContain(saved);
    await eventually(() => canvas.isDirty()).toBe(false);
    await editor.page.locator('.tab').waitFor({ state: 'detached' });
  }
});

test('with autosave off, looking never dirties the file, and Ctrl+S saves every keystroke', async ({ editor }) => {
  await editor.settings(NO_AUTOSAVE);
  const canvas = await openCanvas(editor, 'manual.job.json', JOINED_JOB);
  const original = await canvas.text();

  await editor.drag(await canvas.pointAt(0.5, 0.1), await canvas.pointAt(0.52, 0.2));
  await canvas.view.getByRole('button', { name: 'Zoom out' }).click();
  for (const id of ['orders', 'big', 'both']) await canvas.select(id);
  await canvas.openSettings();
  await canvas.fit();
  await (await canvas.openPanel('JSON')).getByText('transformations').first().waitFor();
  expect([await canvas.text(), await canvas.isDirty(), await saveStatus(editor)()]).toEqual([original, false, 'Saved']);

  await appendToCondition(canvas, '23');
  await canvas.press('ControlOrMeta+s');
  await eventually(() => editor.read('manual.job.json')).toBe(original.replace('qty > 1', 'qty > 123'));
  await eventually(saveStatus(editor)).toBe('Saved');

  await canvas.type('4');
  await eventually(() => canvas.text()).toContain('qty > 1234');
  await eventually(saveStatus(editor)).toBe('Unsaved');
  expect(await editor.read('manual.job.json')).not.toContain('1234');
});

test('two canvases, the text and the disk stay in step', async ({ editor }) => {
  await openCanvas(editor, 'twice.job.json', JOINED_JOB);
  await editor.command('workbench.action.splitEditor');
  const frames = editor.page.locator('iframe.webview.ready:visible');
  await eventually(() => frames.count()).toBe(2);
  const canvasAt = (index: number) =>
    new CanvasPage(editor, 'twice.job.json', frames.nth(index).contentFrame().frameLocator('#active-frame'));
  const [left, right] = [canvasAt(0), canvasAt(1)];

  await appendToCondition(right, '5');
  await left.node('big').getByText('qty > 15').waitFor();
  await eventually(() => editor.read('twice.job.json')).toContain('qty > 15');
  // VS Code ignores a change on disk until its own save has ended.
  await eventually(() => left.isDirty()).toBe(false);

  await editor.write({ 'twice.job.json': joinedJobWith({ id: 'memo', type: 'note', text: 'From disk' }) });
  for (const canvas of [left, right]) await canvas.node('memo').getByText('From disk').waitFor({ state: 'attached' });

  await editor.palette('Jobgraph: Open as Text');
  await editor.page.locator('.monaco-editor .view-line', { hasText: '"joined"' }).click();
  await left.press('End', 'ArrowLeft', 'ArrowLeft');
  await left.type(' up');
  await editor.webview.getByRole('button', { name: 'joined up' }).waitFor();

  await editor.command('workbench.action.closeAllGroups');
  await eventually(() => editor.read('twice.job.json')).toContain('joined up');
  await editor.write({ 'plain.job.json': JOINED_JOB });
  await editor.open('plain.job.json', 'text');
  await editor.palette('Jobgraph: Open Canvas');
  await new CanvasPage(editor, 'plain.job.json').node('both').waitFor();
});

test('while the text is broken the last good graph stays, read-only, and points to the error', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'broken.job.json', JOINED_JOB);
  const good = await canvas.text();
  const broken = good.replace('"qty > 1"', '"qty > 1');
  const line = good.split('\n').findIndex((text) => text.includes('qty > 1')) + 1;
  const alert = canvas.view.locator('.banner');

  await editor.write({ 'broken.job.json': broken });
  await alert.getByText(`Line ${line}:`).waitFor();
  expect(await canvas.nodes.count()).toBe(6);
  await editor.drag(canvas.node('once'), await canvas.pointAt(0.35, 0.7));
  await canvas.select('big');
  await canvas.press('Delete', 'ControlOrMeta+d', 'Shift+ControlOrMeta+l');
  await canvas.paletteItem('Filter').click({ force: true });
  expect(await canvas.action('Delete').count()).toBe(0);

  await alert.getByRole('button', { name: `Go to line ${line}` }).click();
  await eventually(() => editor.evaluate(({ window }) => window.activeTextEditor?.selection.start.line)).toBe(line - 1);
  expect(await canvas.text()).toBe(broken);

  await editor.command('workbench.action.closeActiveEditor');
  await editor.write({ 'broken.job.json': good.replace('"version": 1', '"version": 2') });
  await alert.getByText('A newer Jobgraph').waitFor();
  await editor.write({ 'broken.job.json': good });
  await alert.waitFor({ state: 'detached' });
  await canvas.select('out');
  await canvas.action('Delete').waitFor();
});

test('what the canvas does not know is shown and kept, and text stays text', async ({ editor }) => {
  const markup = '<img src=x><b>bold</b>';
  const text = `{\r
\t// Ours.\r
\t"version": 1, "owner": "finance",\r
\t"nodes": [\r
\t\t{ "id": "a", "type": "source", "format": "csv", "path": "a.csv", "label": "${markup}" },\r
\t\t{ "id": "odd \\"one\\"", "type": "teleport", "input": "a", "speed": 1.50 },\r
\t\t{ "id": "b", "type": "distinct", "input": "odd \\"one\\"", "colour": "red" },\r
\t\t{ "id": "b", "type": "limit" },\r
\t\t{ "id": "memo", "type": "note", "text": "${markup}" }\r
\t]\r
}\r
`;
  const canvas = await openCanvas(editor, 'odd.job.json', text);
  await canvas.nodes.filter({ hasText: 'teleport' }).getByText('Unknown type').waitFor();
  await eventually(() => canvas.view.locator('.react-flow__edge').count()).toBe(2);
  expect(await canvas.nodes.count()).toBe(5);
  expect(await canvas.node('a').locator('.card-title').textContent()).toBe(markup);
  expect(await canvas.node('memo').locator('.card-summary').textContent()).toBe(markup);
  expect(await canvas.view.locator('img, b').count()).toBe(0);

  const policy = await canvas.view.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content');
  expect(policy).toMatch(/^default-src 'none'; script-src 'nonce-[\w-]+';/);
  expect(policy).not.toMatch(/unsafe|connect-src|img-src/);

  await canvas.select('b');
  await canvas.action('Mute').click();
  await eventually(() => canvas.text()).toBe(text.replace('"red" }', '"red", "muted": true }'));
  expect(editor.ownErrors).toEqual([]);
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
