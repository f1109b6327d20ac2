/** `npm run screenshots`: the pictures in docs/images, from the packaged extension and the examples. */
import { cp } from 'node:fs/promises';
import { afterAll, beforeAll, beforeEach, test } from 'vitest';
import { CanvasPage, openCanvas } from '../support/canvas';
import { EditorWindow } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

// Only a VS Code in a browser has these.
const BROWSER_PARTS =
  '[id="status.workbench.keyboardLayout"], [id="status.forwardedPorts"] { display: none !important }';

let editor: EditorWindow;

beforeAll(async () => void (editor = await EditorWindow.launch({ deviceScaleFactor: 2 })));
afterAll(() => editor.close());

beforeEach(async () => {
  await editor.reset();
  await editor.settings({
    'breadcrumbs.enabled': false,
    'window.commandCenter': false,
    'workbench.activityBar.location': 'hidden',
    'workbench.layoutControl.enabled': false,
  });
  await editor.write({ 'jobgraph.json': clustersFile() });
});

async function take(name: string): Promise<void> {
  await editor.command('notifications.clearAll');
  await editor.page.mouse.move(600, 15);
  await editor.page.screenshot({ path: `docs/images/${name}.png`, style: BROWSER_PARTS });
}

test('the canvas', async () => {
  await cp('examples/orders', editor.path('.'), { recursive: true });
  await editor.page.setViewportSize({ width: 1760, height: 840 });
  const canvas = await openCanvas(editor, 'orders.job.json');
  // The run waits for Spark to start, so the preview shows a usual time.
  await (await canvas.openPanel('Run')).getByRole('button', { name: 'Run', exact: true }).click();
  await canvas.panel.getByRole('heading', { name: 'Succeeded' }).waitFor(SPARK);
  await canvas.select('priced');
  await canvas.action('Preview').click();
  await canvas.panel.getByRole('grid', { name: 'Rows of priced' }).waitFor(SPARK);
  await canvas.inspector.getByRole('button', { name: /^total/ }).click();
  await canvas.surface.getByText('Lineage of').waitFor();
  await canvas.fit();
  await take('canvas');
});

test('the pipeline editor', async () => {
  await cp('examples/sales', editor.path('.'), { recursive: true });
  await editor.page.setViewportSize({ width: 1400, height: 640 });
  await editor.open('sales.pipeline.json');
  const page = new CanvasPage(editor, 'sales.pipeline.json');
  await page.surface.locator('.step[data-id="revenue"]').click();
  await (await page.openPanel('Run')).getByRole('button', { name: 'Run', exact: true }).click();
  await page.panel.getByRole('heading', { name: 'Succeeded' }).waitFor(SPARK);
  await take('pipeline');
});
