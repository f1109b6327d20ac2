import { appendToCondition, CanvasPage, JOINED_JOB, joinedJobWith, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';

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
  await eventually(() => editor.hasUnsavedFiles()).toBe(false);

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
