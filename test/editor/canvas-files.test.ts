import { expect } from 'vitest';
import { appendToCondition, JOINED_JOB, openCanvas } from '../support/canvas';
import { eventually, test, type EditorWindow } from '../support/editor';

const NO_AUTOSAVE = { '[jobgraph]': { 'files.autoSave': 'off' } };

const saveStatus = (editor: EditorWindow) => async () =>
  (await editor.statusBar.locator('[id$="editor.saved"]').textContent())?.trim();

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
    await eventually(() => editor.hasUnsavedFiles()).toBe(false);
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
  expect([await canvas.text(), await editor.hasUnsavedFiles(), await saveStatus(editor)()]).toEqual([
    original,
    false,
    'Saved',
  ]);

  await appendToCondition(canvas, '23');
  await canvas.press('ControlOrMeta+s');
  await eventually(() => editor.read('manual.job.json')).toBe(original.replace('qty > 1', 'qty > 123'));
  await eventually(saveStatus(editor)).toBe('Saved');

  await canvas.type('4');
  await eventually(() => canvas.text()).toContain('qty > 1234');
  await eventually(saveStatus(editor)).toBe('Unsaved');
  expect(await editor.read('manual.job.json')).not.toContain('1234');
});
