import { readdir } from 'node:fs/promises';
import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

const NOTES = [null, '', '=1+1', 'left at the door'];
const EVENTS = Array.from({ length: 1_200 }, (_, index) => ({
  id: index + 1,
  note: NOTES[index % 4],
  place: { city: ['Recife', 'Porto', 'Lima'][index % 3], zones: [index % 5, 9] },
  total: (index % 30) * (index % 7) - 5,
}));

const SLOW_QUERY = 'SELECT max(crc32(CAST(id AS STRING))) AS digest FROM range(1000000000000)';

// It has no destination yet, and one of its steps is not filled in.
const JOB = {
  version: 1,
  name: 'events',
  nodes: [
    { id: 'events', type: 'source', format: 'json', path: 'events.json' },
    { id: 'first', type: 'filter', input: 'events', condition: 'id <= 4' },
    { id: 'slow', type: 'sql', input: 'events', query: SLOW_QUERY },
    { id: 'unfinished', type: 'filter', input: 'first' },
  ],
};

test('a node of an unfinished job is previewed in a grid that sorts, copies and goes stale', async ({ editor }) => {
  await editor.write({
    'jobgraph.json': clustersFile(),
    'events.json': EVENTS.map((row) => JSON.stringify(row)).join('\n'),
  });
  const canvas = await openCanvas(editor, 'events.job.json', JOB);
  const uri = editor.uri('events.job.json');
  const { panel } = canvas;
  const grid = panel.getByRole('grid');
  const rows = grid.locator('.grid-row');
  const cells = (row: number) => rows.nth(row).getByRole('gridcell').allInnerTexts();
  const clipboard = () => editor.evaluate((vscode) => vscode.env.clipboard.readText());

  await canvas.select('events');
  await canvas.action('Preview').click();
  await panel.getByText('first 1,000 rows').or(panel.locator('.run-notice')).waitFor(SPARK);
  const headers = async () =>
    (await grid.getByRole('columnheader').allInnerTexts()).map((text) => text.replace(/\s+/, ' '));
  await eventually(headers).toEqual([
    'id bigint',
    'note string',
    'place struct<city:string,zones:array<bigint>>',
    'total bigint',
  ]);
  await eventually(() => cells(0)).toEqual(['1', 'NULL', '{"city":"Recife","zones":[0,9]}', '-5']);
  expect.soft(await rows.count()).toBeLessThan(40);
  expect.soft((await cells(1))[1]).toBe('empty');
  expect.soft(await grid.getByRole('img').nth(1).getAttribute('aria-label')).toContain('250 null, 250 empty');

  await grid.getByRole('columnheader', { name: 'id bigint' }).click();
  await canvas.press('Enter');
  await eventually(async () => (await cells(0))[0]).toBe('1000');
  await canvas.press('Control+End', 'ArrowLeft', 'Enter');
  const value = panel.getByRole('region', { name: 'Value' }).locator('pre');
  await eventually(async () => JSON.parse(await value.innerText())).toEqual(EVENTS[0]?.place);
  await canvas.press('Home', 'Shift+ArrowRight', 'Shift+ArrowUp', 'Shift+ArrowUp', 'ControlOrMeta+c');
  await eventually(clipboard).toBe(`3\t'=1+1\n2\t""\n1\t`);
  await canvas.press('Control+Home', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight');
  for (const theme of ['light', 'high-contrast', 'dark'] as const) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations('.bottom-panel')).toEqual([]);
  }

  await panel.getByRole('button', { name: 'Pin Schema' }).click();
  await eventually(async () => (await canvas.values('events'))?.schema).toBe(
    'id bigint, note string, place struct<city:string,zones:array<bigint>>, total bigint',
  );

  // Spark would never get to the second of these unless the first were cancelled.
  await editor.command('jobgraph.previewNode', uri, 'slow');
  await canvas.node('slow').getByText('Previewing').waitFor();
  await editor.command('jobgraph.previewNode', uri, 'first');
  await panel.getByRole('grid', { name: 'Rows of first' }).waitFor(SPARK);
  await eventually(() => rows.count()).toBe(4);
  await panel.getByText('Stale').waitFor({ state: 'detached' });

  await canvas.field('Condition').click();
  await canvas.press('End');
  await canvas.type('0');
  await panel.getByText('Stale').waitFor();
  await editor.page.setViewportSize({ width: 700, height: 800 });
  await panel.getByRole('button', { name: 'Refresh the preview' }).click();
  await panel.getByText('40 rows ·').waitFor(SPARK);
  await panel.getByText('Stale').waitFor({ state: 'detached' });

  expect
    .soft((await readdir(editor.server.workspace)).sort())
    .toEqual(['.jobgraph', 'events.job.json', 'events.json', 'jobgraph.json']);
});
