import { expect } from 'vitest';
import { JOINED_JOB, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { REBOUND_JOB } from '../support/editor-server';

test('a key can be rebound', async ({ editor }) => {
  const canvas = await openCanvas(editor, REBOUND_JOB, JOINED_JOB);
  await canvas.select('out');
  await canvas.press('x');
  await eventually(() => canvas.values('out')).toBeUndefined();
  await canvas.select('once');
  await canvas.press('Delete', 'ControlOrMeta+d');
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['shops>once', 'shops>once_2']));
});
