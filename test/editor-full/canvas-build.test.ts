import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { expectTheRightRows, FILES, PATH } from '../support/whole-job';

test('a job is built by keyboard alone, and runs to the right rows', async ({ editor }) => {
  await editor.write(FILES);
  const canvas = await openCanvas(editor, 'by-keys.job.json', '');
  const tabTo = async (control: Locator): Promise<void> => {
    const hasFocus = () => control.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 12 && !(await hasFocus()); presses++) await canvas.press('Tab');
    expect(await hasFocus()).toBe(true);
  };
  const add = async (query: string, id: string, label: string | RegExp, text: string): Promise<void> => {
    await canvas.pressToFocus('/', canvas.palette);
    await canvas.type(query);
    await canvas.pressToFocus('Enter', canvas.node(id));
    await canvas.pressToFocus('Enter', canvas.inspector);
    await tabTo(canvas.inspector.getByRole('textbox', { name: label }).first());
    await canvas.type(text);
    // The first Escape may only close a list of suggestions.
    await eventually(() => canvas.press('Escape').then(() => canvas.focused())).toBe(id);
  };

  await add('csv', 'source', PATH, 'orders.csv');
  await add('csv', 'source_2', PATH, 'shops.csv');
  await add('filter', 'filter', 'Condition', 'staff > 0');
  await canvas.pressToFocus('ArrowUp', canvas.node('source'));
  await add('join', 'join', 'Add to On', 'shop');
  await canvas.pressToFocus('ArrowDown', canvas.node('filter'));
  await canvas.press('c');
  await canvas.view.locator('.link-hint').waitFor();
  await canvas.press('Tab', 'Tab', 'Tab', 'c');
  await eventually(() => canvas.wiring()).toContain('source+filter>join');

  await add('not null', 'not_null', 'Add to Columns', 'qty');
  await add('unique', 'unique', 'Add to Columns', 'id');
  await add('write json', 'destination', PATH, 'all');
  await add('write json', 'destination_2', PATH, 'large');
  await add('filter', 'filter_2', 'Condition', 'qty > 4');
  await add('invalid rows', 'quarantine_invalid', PATH, 'rejects');

  await canvas.pressToFocus('ControlOrMeta+k', canvas.picker);
  await canvas.type('job settings');
  await canvas.pressToFocus('Enter', canvas.inspector);
  await tabTo(canvas.inspector.getByRole('combobox', { name: 'When a rule fails' }));
  await canvas.type('w');
  await eventually(() => canvas.job()).toMatchObject({ onFailure: 'warn' });

  await canvas.pressToFocus('ControlOrMeta+Enter', canvas.panel.getByRole('button', { name: 'Run', exact: true }));
  await canvas.press('Enter');
  await expectTheRightRows(canvas);
});
