import { expect } from 'vitest';
import { JOINED_JOB, JOINED_WIRING, openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/editor';
import { REBOUND_JOB } from '../support/editor-server';

test('keys are VS Code’s: they can be rebound, undo its document and use its clipboard', async ({ editor }) => {
  const canvas = await openCanvas(editor, REBOUND_JOB, JOINED_JOB);
  await canvas.select('out');
  await canvas.press('x');
  await eventually(() => canvas.values('out')).toBeUndefined();
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.wiring()).toEqual(JOINED_WIRING);
  await canvas.press('Shift+ControlOrMeta+z');
  await eventually(() => canvas.values('out')).toBeUndefined();
  await canvas.select('once');
  await canvas.press('Delete', 'ControlOrMeta+d');
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['shops>once', 'shops>once_2']));

  await canvas.select('big');
  await canvas.pressToFocus('Enter', canvas.field('Condition'));
  await canvas.press('End');
  await canvas.type(' ');
  await eventually(() => canvas.values('big')).toMatchObject({ condition: 'qty > 1 ' });
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.field('Condition').textContent()).toBe('qty > 1');

  await canvas.select('orders');
  await canvas.press('Shift+ArrowRight', 'ControlOrMeta+x');
  await eventually(() => canvas.values('orders')).toBeUndefined();
  await editor.write({ 'to.job.json': '' });
  await editor.open('to.job.json');
  await canvas.view.getByRole('region', { name: 'How to start' }).waitFor();
  const to = await openCanvas(editor, 'to.job.json');
  await to.clickBackground();
  await to.press('ControlOrMeta+v');
  await eventually(() => to.wiring()).toEqual(['orders', 'orders>big']);

  // With the side bar focused, Ctrl+J is VS Code's own again.
  await editor.command('workbench.view.explorer');
  await focusArrives(editor.page.locator('.part.sidebar'));
  await to.press('ControlOrMeta+j');
  await editor.page.locator('.part.panel').waitFor();
  expect(await to.panel.count()).toBe(0);
  expect(editor.ownErrors).toEqual([]);
});
