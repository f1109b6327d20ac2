import { expect } from 'vitest';
import { COLUMN_PITCH } from '../../core/layout/spots';
import { JOINED_JOB, joinedJobWith, openCanvas } from '../support/canvas';
import { centreOf, eventually, focusArrives, test } from '../support/page';

test('an empty job shows how to start, and nodes are added in three ways', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'fresh.job.json', '');
  const start = canvas.view.getByRole('region', { name: 'How to start' });
  expect(await canvas.palette.getByRole('heading').allTextContents()).toEqual([
    'Sources',
    'Transformations',
    'Rules',
    'Quality',
    'Destinations',
    'Note',
  ]);
  await start.getByRole('button', { name: 'Read CSV' }).click();
  await start.waitFor({ state: 'detached' });
  await eventually(() => canvas.job()).toMatchObject({ name: 'fresh', nodes: [{ values: { format: 'csv' } }] });

  // A click: after the last node, linked and in line. A step goes before the destination.
  await canvas.paletteItem('Write JSON').click();
  await canvas.clickBackground();
  await canvas.paletteItem('Filter').click();
  await eventually(() => canvas.wiring()).toEqual(['source', 'source>filter', 'filter>destination']);
  expect(Object.fromEntries((await canvas.job()).layout)).toEqual({
    source: [0, 0],
    filter: [COLUMN_PITCH, 0],
    destination: [2 * COLUMN_PITCH, 0],
  });

  // A drag: where it is dropped.
  const drop = await canvas.pointAt(0.2, 0.7);
  await editor.drag(canvas.paletteItem('Select'), drop);
  await eventually(() => canvas.wiring()).toContain('select');
  const landed = await centreOf(canvas.node('select'));
  expect(Math.hypot(landed.x - drop.x, landed.y - drop.y)).toBeLessThan(8);

  // A drag that ends off the canvas adds nothing.
  await editor.drag(canvas.paletteItem('Cast'), canvas.inspector);

  // A double click, a search and Enter. Beside a loose end, that links the node too.
  await editor.page.mouse.dblclick(landed.x + COLUMN_PITCH, landed.y);
  await focusArrives(canvas.picker);
  await canvas.type('group');
  await canvas.press('Enter');
  await eventually(() => canvas.wiring()).toEqual([
    'source',
    'source>filter',
    'filter>destination',
    'select',
    'select>group_by',
  ]);
  await eventually(() => canvas.focused()).toBe('group_by');

  // The / key, a search and Enter.
  await canvas.pressToFocus('/', canvas.palette);
  await canvas.type('no such thing');
  await canvas.palette.getByText('No node matches.').waitFor();
  await canvas.press('ControlOrMeta+a');
  await canvas.type('sort');
  await canvas.press('Enter');
  await eventually(() => canvas.wiring()).toContain('group_by>sort');
});

test('a step that is dropped on a link is spliced into it', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'splice.job.json', joinedJobWith({ id: 'loose', type: 'limit', count: 5 }));

  await editor.drag(canvas.node('loose'), await canvas.pointOnLink('shops', 'once'));
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['shops>loose', 'loose>once']));

  await editor.drag(canvas.paletteItem('Cast'), await canvas.pointOnLink('orders', 'big'));
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['orders>cast', 'cast>big']));
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.wiring()).toContain('orders>big');
  await canvas.node('cast').waitFor({ state: 'detached' });

  // A node that has links is only moved.
  await canvas.clickBackground();
  await canvas.fit();
  const before = await canvas.job();
  await editor.drag(canvas.node('loose'), await canvas.pointOnLink('both', 'out'));
  await eventually(async () => (await canvas.job()).layout.get('loose')).not.toEqual(before.layout.get('loose'));
  expect((await canvas.job()).nodes).toEqual(before.nodes);
});

test('nodes show their parameter, their problems and only the handles that they have', async ({ editor }) => {
  const job = joinedJobWith(
    { id: 'bad', type: 'quarantine_invalid', format: 'json', path: 'bad' },
    { id: 'good', type: 'quarantine_valid', format: 'json', path: 'good' },
    { id: 'tally', type: 'report', format: 'json', path: 'tally' },
    { id: 'stacked', type: 'union' },
    { id: 'memo', type: 'note', text: 'Ask finance' },
  );
  const canvas = await openCanvas(editor, 'cards.job.json', job);
  const summary = (id: string) => canvas.node(id).locator('.card-summary').textContent();
  const handles = (id: string) => canvas.node(id).locator('.react-flow__handle').count();

  expect(await Promise.all(['big', 'both', 'memo'].map(summary))).toEqual(['qty > 1', 'left on shop', 'Ask finance']);
  expect(await Promise.all(['orders', 'big', 'both', 'out', 'bad', 'memo'].map(handles))).toEqual([1, 3, 3, 1, 0, 0]);
  expect(await Promise.all(['good', 'tally', 'stacked'].map(handles))).toEqual([0, 0, 3]);
  expect(await canvas.node('stacked').locator('.port-label').allTextContents()).toEqual(['Source']);
  expect(await canvas.output('orders').count()).toBe(1);
  expect(await canvas.node('both').locator('.port-label').allTextContents()).toEqual(['Left', 'Right']);

  // A quarantine with no rule to feed it is an error.
  await canvas.node('bad').locator('.card-issues .codicon-error').click();
  await canvas.panel.getByText('quality-destination-without-rules').first().waitFor();
  await canvas.inspector.getByText(/copies and does not divert.*use a Check/).waitFor();
  expect(await canvas.node('big').locator('.card-issues').count()).toBe(0);
});

test('a job with no positions opens tidy, and Shift+Ctrl+L tidies it again', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'layout.job.json', JOINED_JOB);
  const at = (id: string) => centreOf(canvas.node(id).locator('.card-head'));
  await eventually(async () => (await at('out')).x).toBeLessThan((await canvas.pointAt(1, 0)).x);
  const [orders, big, once, both, out] = [
    await at('orders'),
    await at('big'),
    await at('once'),
    await at('both'),
    await at('out'),
  ];
  expect([big.y, both.y, out.y]).toEqual([orders.y, orders.y, orders.y]);
  expect(orders.x < big.x && big.x < both.x && both.x < out.x).toBe(true);
  expect(once.x === big.x && once.y > big.y).toBe(true);
  await eventually(() => canvas.view.locator('.react-flow__minimap-node').count()).toBe(6);

  await editor.drag(canvas.node('big'), { x: big.x + 50, y: big.y - 150 });
  await eventually(async () => (await canvas.job()).layout.get('big')?.[1]).toBeLessThan(-100);
  const { layout, nodes } = await canvas.job();
  expect(layout.get('both')).toEqual([2 * COLUMN_PITCH, 0]);
  expect(nodes.map(({ values }) => values)).toEqual(JOINED_JOB.nodes);

  await canvas.press('Shift+ControlOrMeta+l');
  await eventually(async () => (await canvas.job()).layout.get('big')).toEqual([COLUMN_PITCH, 0]);

  await canvas.view.locator('.react-flow__minimap-node').first().click();
  await eventually(async () => (await at('orders')).x).toBeGreaterThan(big.x);

  await editor.page.mouse.move(big.x, big.y - 150);
  await editor.page.mouse.wheel(0, 3_000);
  await eventually(async () => (await at('orders')).y).toBeLessThan(0);
  await canvas.fit();
  await eventually(async () => Math.round((await at('orders')).y - orders.y)).toBeCloseTo(0);
});
