import { expect } from 'vitest';
import { JOINED_JOB, joinedJobWith, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';

const THEMES = ['light', 'high-contrast', 'dark'] as const;

test('axe finds nothing in the light, high-contrast and dark themes', async ({ editor }) => {
  const job = joinedJobWith(
    { id: 'off', type: 'filter', input: 'once', condition: 'true', muted: true },
    { id: 'typo', type: 'filter', input: 'orders', condition: 'qtty > 1' },
    { id: 'memo', type: 'note', text: 'Ask finance' },
  );
  const canvas = await openCanvas(editor, 'axe.job.json', job);
  await canvas.select('typo');
  await (await canvas.openPanel('Issues')).getByText('unknown-column').waitFor();
  for (const theme of THEMES) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations(), theme).toEqual([]);
  }

  await canvas.pressToFocus('ControlOrMeta+k', canvas.picker);
  for (const theme of THEMES.toReversed()) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations('.picker'), theme).toEqual([]);
  }

  await canvas.press('Escape');
  await editor.write({ 'axe.job.json': JOINED_JOB });
  await (await canvas.openPanel('JSON')).getByText('"joined"').waitFor();
  await editor.write({ 'axe.job.json': '' });
  await canvas.view.getByRole('region', { name: 'How to start' }).waitFor();
  for (const theme of THEMES) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations('.surface, .bottom-panel'), theme).toEqual([]);
  }
});

test('a half-width editor keeps every part in reach, and nodes have spoken names', async ({ editor }) => {
  await editor.page.setViewportSize({ width: 700, height: 800 });
  const canvas = await openCanvas(editor, 'narrow.job.json', JOINED_JOB);
  expect(await canvas.node('both').getAttribute('aria-label')).toBe('both, Join. left on shop. From big and once');
  await canvas.palette.waitFor({ state: 'hidden' });

  await canvas.select('both');
  await canvas.pressToFocus('/', canvas.palette);
  await canvas.type('limit');
  await canvas.press('Enter');
  await eventually(() => canvas.focused()).toBe('limit');
  expect(await canvas.palette.count()).toBe(0);
  await canvas.view.getByRole('status').getByText('Added limit').waitFor();

  const [node, inspector, surface] = await Promise.all(
    [canvas.node('limit'), canvas.inspector, canvas.surface].map((part) => part.boundingBox()),
  );
  expect(node!.x).toBeGreaterThanOrEqual(surface!.x);
  expect(node!.x + node!.width).toBeLessThanOrEqual(inspector!.x);
  expect(await canvas.view.locator('.toolbar').evaluate((bar) => bar.scrollWidth - bar.clientWidth)).toBe(0);
});
