import { expect } from 'vitest';
import { JOINED_JOB, joinedJobWith, openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/page';

test('links are selected apart from nodes, and a selection that has ended does not come back', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'links.job.json', JOINED_JOB);
  const { mouse, keyboard } = editor.page;
  const selectedLinks = () => canvas.view.locator('.react-flow__edge.selected').count();
  const clickLink = async (from: string, to: string): Promise<void> => {
    const { x, y } = await canvas.pointOnLink(from, to);
    await mouse.click(x, y);
  };

  await clickLink('orders', 'big');
  await eventually(selectedLinks).toBe(1);
  await canvas.select('shops');
  expect([await canvas.selected(), await selectedLinks()]).toEqual([['shops'], 0]);
  await canvas.clickBackground();
  await canvas.inspector.waitFor({ state: 'detached' });
  expect([await canvas.selected(), await selectedLinks()]).toEqual([[], 0]);

  await canvas.select('shops');
  await clickLink('orders', 'big');
  await eventually(() => canvas.selected()).toEqual([]);
  await keyboard.down('ControlOrMeta');
  await clickLink('shops', 'once');
  await keyboard.up('ControlOrMeta');
  await eventually(selectedLinks).toBe(2);
  await canvas.press('Delete');
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['big', 'once']));
});

test('the selection follows a rename on disk, and a node that comes later takes no focus', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'renamed.job.json', JOINED_JOB);
  await canvas.select('big');
  await canvas.inspector.getByRole('button', { name: 'Close the inspector' }).click();
  await editor.write({ [canvas.file]: (await canvas.text()).replaceAll('"big"', '"large"') });
  await eventually(() => canvas.selected()).toEqual(['large']);

  await editor.command('jobgraph.reveal', editor.uri(canvas.file), 'memo');
  await canvas.inspector.waitFor();
  await canvas.palette.getByRole('textbox').click();
  await editor.write({ [canvas.file]: joinedJobWith({ id: 'memo', type: 'note', text: 'Late' }) });
  await canvas.node('memo').waitFor({ state: 'attached' });
  await focusArrives(canvas.palette);
});
