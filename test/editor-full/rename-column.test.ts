import { cpSync } from 'node:fs';
import { expect } from 'vitest';
import { CanvasPage } from '../support/canvas';
import { eventually, test, type EditorWindow } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

const [JOB, PIPELINE] = ['ingest.job.json', 'sales.pipeline.json'];

/** Selects a passage of the active text editor, or with `caret` only goes into it. */
async function select(editor: EditorWindow, passage: string, caret?: number): Promise<void> {
  await editor.evaluate(
    ({ window, Selection }, wanted) => {
      const active = window.activeTextEditor!;
      const start = active.document.getText().indexOf(wanted.passage);
      const [from, to] = wanted.caret === undefined ? [0, wanted.passage.length] : [wanted.caret, wanted.caret];
      active.selection = new Selection(
        active.document.positionAt(start + from),
        active.document.positionAt(start + to),
      );
    },
    { passage, caret },
  );
  await editor.command('workbench.action.focusActiveEditorGroup');
}

test('F2 renames a Bronze column of the example, which then gives the same totals', async ({ editor }) => {
  const { page } = editor;
  cpSync('examples/sales', editor.workspace, { recursive: true });
  await editor.write({ 'jobgraph.json': clustersFile() });

  await editor.open(JOB, 'text');
  await select(editor, '"path": "bronze.orders"');
  await editor.evaluate(({ window }) =>
    window.activeTextEditor!.edit((edit) =>
      edit.insert(window.activeTextEditor!.selection.start, '"columns": ["state"], '),
    ),
  );
  const missing = await editor.problem('There is no column "id"');
  await editor.problem('This leaves bronze.orders without "id"');
  await editor.command('workbench.action.focusActiveEditorGroup');
  await editor.command('undo');
  await missing.waitFor({ state: 'hidden' });
  await editor.command('workbench.action.closePanel');

  await editor.open(PIPELINE, 'text');
  await select(editor, 'ordered_on', 3);
  await editor.statusBar.getByText(/^Ln (?!1,)/).waitFor();
  await page.keyboard.press('F2');
  await page.locator('.rename-box input').fill('order_day');
  await page.keyboard.press('Enter');
  const preview = page.locator('.bulk-edit-panel');
  await preview.getByText(JOB, { exact: true }).waitFor();
  await editor.notification('In silver.orders it is still "ordered_on"').waitFor();
  expect(await editor.text(PIPELINE)).not.toContain('order_day');
  await editor.command('notifications.clearAll');
  await page.getByRole('button', { name: 'Apply', exact: true }).click();
  await eventually(() => editor.text(JOB)).toContain('"mappings": { "ordered_on": "order_day" }');
  expect(await editor.text(PIPELINE)).toContain('order_day AS ordered_on');
  await editor.command('workbench.action.files.saveAll');
  await editor.command('workbench.action.closeAllEditors');

  await editor.open(PIPELINE);
  const canvas = new CanvasPage(editor, PIPELINE);
  const button = (name: string) => editor.webview.getByRole('button', { name, exact: true });
  await canvas.surface.getByRole('heading', { name: 'Gold' }).waitFor();
  await canvas.openPanel('Run');
  await button('Run').click();
  await canvas.surface.locator('.step[data-id="revenue"]').getByText('Succeeded').waitFor(SPARK);
  await button('Cancel').waitFor({ state: 'hidden', ...SPARK });
  await canvas.openPanel('Tables');
  await button('gold.daily_revenue').click();
  for (const total of ['200.5', '40.25', '310'])
    await canvas.panel.getByRole('gridcell', { name: total }).waitFor(SPARK);
  await button('bronze.orders').click();
  await canvas.panel.getByRole('columnheader', { name: 'order_day' }).waitFor(SPARK);
});
