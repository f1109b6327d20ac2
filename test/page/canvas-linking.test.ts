import { expect } from 'vitest';
import { JOINED_JOB, JOINED_WIRING, joinedJobWith, openCanvas } from '../support/canvas';
import { centreOf, eventually, focusArrives, test } from '../support/page';

test('a link by mouse is refused with its reason while it is drawn, or replaces the last', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'mouse.job.json', joinedJobWith({ id: 'memo', type: 'note', text: 'Hi' }));
  const { mouse } = editor.page;
  const refusal = canvas.view.locator('.link-refusal');

  await canvas.output('both').hover();
  await mouse.down();
  for (const [target, reason] of [
    ['shops', /takes no input/],
    ['both', /cannot feed itself/],
    ['big', /would close a cycle/],
    ['memo', /takes no link/],
  ] as const) {
    const { x, y } = await centreOf(canvas.node(target));
    await mouse.move(x, y, { steps: 3 });
    await eventually(() => refusal.textContent()).toMatch(reason);
  }
  await mouse.up();
  await refusal.waitFor({ state: 'detached' });
  expect(await canvas.text()).not.toContain('layout');

  await editor.drag(canvas.output('shops'), canvas.input('both', 'with'));
  await eventually(() => canvas.wiring()).toContain('big+shops>both');
  await editor.drag(canvas.output('orders'), canvas.input('both'));
  await eventually(() => canvas.wiring()).toContain('orders+shops>both');

  // That link passes `big`, and must not run under it.
  const [passing, passed] = [await canvas.pointOnLink('orders', 'both'), await canvas.node('big').boundingBox()];
  expect(passing.y).toBeGreaterThan(passed!.y + passed!.height);

  // A whole card takes a link, and a link can be drawn backwards.
  await editor.drag(canvas.output('once'), canvas.node('out'));
  await eventually(() => canvas.wiring()).toContain('once>out');
  await editor.drag(canvas.input('out'), canvas.node('both'));
  await eventually(() => canvas.wiring()).toContain('both>out');

  const middle = await canvas.pointOnLink('orders', 'big');
  await mouse.click(middle.x, middle.y);
  await canvas.action('Remove the Link').waitFor();
  await canvas.press('Delete');
  await eventually(() => canvas.wiring()).toContain('big');

  // Let go over nothing, it asks what to add there.
  await editor.drag(canvas.output('both'), await canvas.pointAt(0.7, 0.2));
  await canvas.picker.getByRole('option', { name: 'Limit' }).click();
  await eventually(() => canvas.wiring()).toContain('both>limit');
});

test('C, Tab and C link by keyboard, and Escape cancels', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'keys.job.json', JOINED_JOB);
  const hint = () => canvas.view.locator('.link-hint, .link-refusal').textContent();

  await canvas.select('big');
  await canvas.press('c');
  await eventually(hint).toMatch(/Link big to …/);
  await canvas.press('Tab');
  await eventually(hint).toMatch(/takes no input/);
  await canvas.press('c');
  await canvas.view.locator('.announcer.hint', { hasText: 'takes no input' }).waitFor();
  await canvas.press('Tab', 'Escape');
  await canvas.view.locator('.link-hint').waitFor({ state: 'detached' });
  await eventually(() => canvas.focused()).toBe('big');
  expect(await canvas.wiring()).toEqual(JOINED_WIRING);

  await canvas.pressToFocus('ArrowDown', canvas.node('once'));
  await canvas.pressToFocus('ArrowLeft', canvas.node('shops'));
  await canvas.press('c');
  await eventually(hint).toMatch(/Link shops/);
  await canvas.press('Tab', 'Tab');
  await eventually(hint).toMatch(/to both \(Left\)/);
  await canvas.press('Tab', 'Tab', 'Shift+Tab');
  await eventually(hint).toMatch(/to both \(Right\)/);
  await canvas.press('c');
  await eventually(() => canvas.wiring()).toContain('big+shops>both');
  await focusArrives(canvas.node('both'));

  await canvas.press('c');
  await eventually(hint).toMatch(/Link both/);
  await canvas.press('ArrowLeft');
  await eventually(hint).toMatch(/would close a cycle/);
});

test('the node toolbar connects, mutes, duplicates and deletes', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'toolbar.job.json', JOINED_JOB);

  await canvas.select('big');
  await canvas.action('Connect to…').click();
  await eventually(() => canvas.picker.locator('.picker-title').allTextContents()).toEqual([
    'once',
    'both (Right)',
    'out',
  ]);
  await canvas.picker.getByRole('option', { name: /^out/ }).click();
  await eventually(() => canvas.wiring()).toContain('big>out');

  await canvas.action('Mute').click();
  await eventually(() => canvas.values('big')).toMatchObject({ muted: true });
  expect(await canvas.node('big').getAttribute('aria-label')).toContain('Muted');
  await canvas.inspector.getByRole('button', { name: 'More actions', exact: true }).click();
  await canvas.view.getByRole('menuitem', { name: 'Unmute' }).click();
  await eventually(() => canvas.values('big')).not.toHaveProperty('muted');

  await canvas.action('Duplicate').click();
  await eventually(() => canvas.values('big_2')).toMatchObject({ input: 'orders', condition: 'qty > 1' });
  await canvas.action('Delete').click();
  await eventually(() => canvas.values('big_2')).toBeUndefined();

  await canvas.node('once').click({ button: 'right' });
  await canvas.view.getByRole('menuitem', { name: 'Delete and Close the Gap' }).click();
  await eventually(() => canvas.wiring()).toContain('big+shops>both');
});
