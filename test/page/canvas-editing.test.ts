import { expect } from 'vitest';
import { JOINED_JOB, JOINED_WIRING, openCanvas } from '../support/canvas';
import { centreOf, eventually, focusArrives, test } from '../support/page';

test('several nodes are selected, moved, duplicated and deleted, each in one undo step', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'many.job.json', JOINED_JOB);
  const original = await canvas.text();

  await canvas.select('big');
  await canvas.node('once').click({ modifiers: ['ControlOrMeta'] });
  await eventually(() => canvas.selected()).toEqual(['big', 'once']);
  await canvas.inspector.getByRole('heading', { name: '2 nodes' }).waitFor();
  await canvas.press('Delete');
  await eventually(() => canvas.wiring()).toEqual(['orders', 'shops', 'both', 'both>out']);
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.text()).toBe(original);
  await canvas.press('Shift+ControlOrMeta+z');
  await eventually(() => canvas.nodes.count()).toBe(4);
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.nodes.count()).toBe(6);

  await editor.page.keyboard.down('Shift');
  await editor.drag(await canvas.pointAt(0.01, 0.2), canvas.node('shops'));
  await editor.page.keyboard.up('Shift');
  await eventually(() => canvas.selected()).toEqual(['orders', 'shops']);
  const { x, y } = await centreOf(canvas.node('orders'));
  await editor.drag(canvas.node('orders'), { x, y: y - 120 });
  await eventually(async () => (await canvas.job()).layout.get('shops')?.[1]).toBeLessThan(50);
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.text()).toBe(original);
  await eventually(async () => (await centreOf(canvas.node('orders'))).y).toBeCloseTo(y);

  await canvas.select('shops');
  await canvas.press('Shift+ArrowRight');
  await eventually(() => canvas.selected()).toEqual(['shops', 'once']);
  await canvas.press('ControlOrMeta+d');
  await eventually(() => canvas.wiring()).toEqual([...JOINED_WIRING, 'shops_2', 'shops_2>once_2']);
  await eventually(() => canvas.focused()).toBe('shops_2');
  await canvas.press('ControlOrMeta+ArrowRight');
  await eventually(async () => (await canvas.job()).layout.get('shops_2')?.[0]).toBe(20);
  await canvas.press('ControlOrMeta+a');
  await eventually(() => canvas.selected()).toHaveLength(8);
});

test('nodes are copied and cut from one job into another', async ({ editor }) => {
  const from = await openCanvas(editor, 'from.job.json', JOINED_JOB);
  await from.select('orders');
  await from.press('Shift+ArrowRight', 'ControlOrMeta+x');
  await eventually(() => from.wiring()).toEqual(['shops', 'shops>once', '+once>both', 'both>out']);

  const to = await openCanvas(editor, 'to.job.json', '');
  await to.clickBackground();
  await to.press('ControlOrMeta+v');
  await eventually(() => to.wiring()).toEqual(['orders', 'orders>big']);
  await to.press('ControlOrMeta+c', 'ControlOrMeta+v');
  await eventually(() => to.wiring()).toEqual(['orders', 'orders>big', 'orders_2', 'orders_2>big_2']);
  expect(await to.values('big_2')).toMatchObject({ condition: 'qty > 1' });

  await editor.page.evaluate(() => navigator.clipboard.writeText('a shopping list'));
  await to.press('ControlOrMeta+v');
  await to.view.getByText('The clipboard holds no nodes').waitFor();
});

test('typing undoes by word, and never triggers a canvas key', async ({ editor }) => {
  const job = { ...JOINED_JOB, nodes: [...JOINED_JOB.nodes, { id: 'memo', type: 'note', text: '' }] };
  const canvas = await openCanvas(editor, 'typing.job.json', job);
  const memo = async () => (await canvas.values('memo'))?.text;

  await canvas.select('memo');
  await canvas.pressToFocus('Enter', canvas.field('Text'));
  await editor.withoutPause(async () => {
    await canvas.type('check c/o first');
    // The last word is still with the host, which must apply it before it undoes.
    await canvas.press('ControlOrMeta+z');
  });
  await eventually(() => canvas.field('Text').textContent()).toBe('check c/o ');
  expect(await memo()).toBe('check c/o ');
  await canvas.press('Shift+ControlOrMeta+z');
  await eventually(memo).toBe('check c/o first');
  for (const left of ['check c/o ', 'check c/', 'check ']) {
    await canvas.press('ControlOrMeta+z');
    await eventually(() => canvas.field('Text').textContent()).toBe(left);
  }

  await canvas.press('Home', 'Delete', 'ControlOrMeta+d', 'Shift+ControlOrMeta+l', 'End');
  await canvas.type('it');
  await eventually(memo).toBe('heck it');
  expect(await canvas.wiring()).toEqual([...JOINED_WIRING, 'memo']);
  expect(await canvas.text()).not.toContain('layout');
  expect(await canvas.view.locator('.hint').count()).toBe(0);
  await canvas.press('Escape');
  await eventually(() => canvas.focused()).toBe('memo');
});

test('Ctrl+K runs commands', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'commands.job.json', JOINED_JOB);
  const choose = async (query: string): Promise<void> => {
    await canvas.pressToFocus('ControlOrMeta+k', canvas.picker);
    await canvas.type(query);
    await canvas.press('Enter');
  };

  await canvas.clickBackground();
  await choose('go to once');
  await eventually(() => canvas.focused()).toBe('once');
  await choose('insert after');
  await focusArrives(canvas.picker.filter({ has: canvas.view.getByPlaceholder('Add a node') }));
  await canvas.type('limit');
  await canvas.pressToFocus('Enter', canvas.node('limit'));
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['once>limit', 'big+limit>both']));
  await choose('add sort');
  await eventually(() => canvas.wiring()).toEqual(expect.arrayContaining(['both>sort', 'sort>out']));
  await choose('mute');
  await eventually(() => canvas.values('sort')).toMatchObject({ muted: true });
});
