import { expect, onTestFinished, test } from 'vitest';
import { JOINED_JOB, openCanvas } from '../support/canvas';
import { EditorWindow, eventually } from '../support/editor';

test('a key can be rebound', async () => {
  // Keys belong to the profile, so this test has a window of its own.
  const editor = await EditorWindow.launch();
  onTestFinished(() => editor.close());
  await editor.settings({ 'workbench.editor.useModal': 'off' });
  const bindings = [
    { key: 'delete', command: '-jobgraph.canvas.delete' },
    { key: 'x', command: 'jobgraph.canvas.delete', when: 'activeCustomEditorId == jobgraph.editor' },
  ];

  // code-server reloads keybindings.json only when it has saved that file itself.
  const { keyboard } = editor.page;
  const unsavedTab = editor.page.locator('.tab.active.dirty', { hasText: 'keybindings.json' });
  await editor.evaluate((vscode, text) => vscode.env.clipboard.writeText(text), JSON.stringify(bindings));
  await editor.command('workbench.action.openGlobalKeybindingsFile');
  await editor.page.locator('.editor-instance .view-line').first().click();
  await keyboard.press('ControlOrMeta+a');
  await keyboard.press('ControlOrMeta+v');
  await unsavedTab.waitFor();
  await keyboard.press('ControlOrMeta+s');
  await unsavedTab.waitFor({ state: 'detached' });

  const canvas = await openCanvas(editor, 'rebound.job.json', JOINED_JOB);
  await canvas.select('out');
  await eventually(() => canvas.press('x').then(() => canvas.values('out'))).toBeUndefined();
  await canvas.select('once');
  await canvas.press('Delete', 'ControlOrMeta+d');
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['shops>once', 'shops>once_2']));
});
