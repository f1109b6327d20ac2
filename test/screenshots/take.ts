/** `npm run screenshots`: the pictures in docs/images, from the packaged extension and the examples. */
import { cp } from 'node:fs/promises';
import { openCanvas } from '../support/canvas';
import { test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

test('the canvas', async ({ editor }) => {
  await cp('examples/orders', editor.path('.'), { recursive: true });
  await editor.write({ 'jobgraph.json': clustersFile() });
  await editor.page.setViewportSize({ width: 1600, height: 960 });
  const canvas = await openCanvas(editor, 'orders.job.json');
  await canvas.select('priced');
  await canvas.action('Preview').click();
  await canvas.panel.getByRole('grid').waitFor(SPARK);
  await canvas.fit();
  await editor.command('notifications.clearAll');
  await editor.page.screenshot({ path: 'docs/images/canvas.png' });
});
