import { expect } from 'vitest';
import { JOINED_JOB, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/page';

test('a half-width editor keeps every part in reach, and nodes have spoken names', async ({ editor }) => {
  await editor.page.setViewportSize({ width: 700, height: 800 });
  const canvas = await openCanvas(editor, 'narrow.job.json', JOINED_JOB);
  expect(await canvas.node('both').getAttribute('aria-label')).toBe(
    'both, Join. left on shop. From big and once as Right',
  );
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
