/** The whole job, from an empty file to its rows: a join with a side chain, two rules, a quarantine and a fork. */
import { readdir } from 'node:fs/promises';
import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import { openCanvas, type CanvasPage } from '../support/canvas';
import { eventually, test, type EditorWindow } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

const FILES = {
  'jobgraph.json': clustersFile(),
  'orders.csv': 'id,shop,qty\n1,1,5\n2,2,\n3,3,7\n4,1,1\n4,2,9\n',
  'shops.csv': 'shop,city,staff\n1,Porto,3\n2,Braga,2\n3,Faro,0\n',
};

const PATH = /^(File|Folder|Path)/;

async function rowsIn(editor: EditorWindow, folder: string): Promise<string[]> {
  const parts = (await readdir(editor.path(folder))).filter((name) => name.startsWith('part-'));
  const texts = await Promise.all(parts.map((name) => editor.read(`${folder}/${name}`)));
  const rows = texts.flatMap((text) => text.split('\n').filter(Boolean)).map((line) => JSON.parse(line));
  return rows.map(({ id, city, qty = null }) => `${id} ${city} ${qty}`).sort();
}

async function expectTheRightRows(canvas: CanvasPage): Promise<void> {
  const outcome = canvas.panel.getByRole('heading', { name: /^(?!Running)/ }).first();
  await outcome.waitFor(SPARK);
  expect(await outcome.innerText(), await canvas.panel.innerText()).toBe('Succeeded');
  expect(await rowsIn(canvas.editor, 'all')).toEqual(['1 Porto 5', '2 Braga null', '4 Braga 9', '4 Porto 1']);
  expect(await rowsIn(canvas.editor, 'large')).toEqual(['1 Porto 5', '4 Braga 9']);
  expect(await rowsIn(canvas.editor, 'rejects')).toEqual(['2 Braga null', '4 Braga 9', '4 Porto 1']);
}

test('a job is built by mouse, and runs to the right rows', async ({ editor }) => {
  await editor.write(FILES);
  const canvas = await openCanvas(editor, 'by-mouse.job.json', '');
  const fill = async (label: string | RegExp, text: string): Promise<void> => {
    await canvas.inspector.getByRole('textbox', { name: label }).first().click();
    await canvas.type(text);
    await canvas.inspector.getByRole('heading').first().click();
  };

  await canvas.paletteItem('Read CSV').click();
  await fill(PATH, 'orders.csv');
  await canvas.paletteItem('Join').click();
  await editor.drag(canvas.paletteItem('Read CSV'), await canvas.pointAt(0.2, 0.65));
  await fill(PATH, 'shops.csv');
  await editor.drag(canvas.port('source_2', 'output'), canvas.port('join', 'with'));
  await editor.drag(canvas.paletteItem('Filter'), await canvas.pointOnLink('source_2', 'join'));
  await fill('Condition', 'staff > 0');
  await canvas.fit();
  await canvas.select('join');
  await fill('Add to On', 'shop');

  await canvas.paletteItem('Not null').click();
  await fill('Add to Columns', 'qty');
  await canvas.paletteItem('Unique').click();
  await fill('Add to Columns', 'id');
  for (const folder of ['all', 'large']) {
    await canvas.paletteItem('Write JSON').click();
    await fill(PATH, folder);
  }
  await canvas.paletteItem('Filter').click();
  await fill('Condition', 'qty > 4');
  await canvas.paletteItem('Quarantine: invalid rows').click();
  await fill(PATH, 'rejects');
  await canvas.openSettings();
  await canvas.inspector.getByRole('combobox', { name: 'When a rule fails' }).selectOption('warn');

  await (await canvas.openPanel('Run')).getByRole('button', { name: 'Run', exact: true }).click();
  await expectTheRightRows(canvas);
});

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
