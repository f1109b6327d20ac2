import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';
import { button, headline } from '../support/run-panel';
import { readRows } from '../support/spark';
import { PATH } from '../support/whole-job';

test('with the canvas alone, a foreign key routes rows to one table, and Python takes the rest to another', async ({
  editor,
}) => {
  await editor.page.setViewportSize({ width: 1900, height: 1000 });
  await editor.write({
    'jobgraph.json': clustersFile(),
    'orders.csv': 'id,customer,qty\n1,7,2\n2,9,5\n3,8,4\n4,,1\n',
    'customers.csv': 'number,name\n7,Ana\n8,Bruno\n',
  });
  const canvas = await openCanvas(editor, 'routed.job.json', '');
  const { inspector, panel } = canvas;
  const fill = async (label: string | RegExp, text: string): Promise<void> => {
    await inspector.getByRole('textbox', { name: label }).first().click();
    await canvas.type(text);
    await inspector.getByRole('heading').first().click();
  };

  await canvas.paletteItem('Read CSV').click();
  await fill(PATH, 'orders.csv');
  await canvas.paletteItem('Check').click();
  await inspector.getByRole('button', { name: 'Add to Rules' }).click();
  await inspector.getByRole('combobox', { name: 'Rules 1: Rule' }).selectOption({ value: '"references"' });
  await fill('Add to Rules 1: Columns', 'customer');
  await canvas.paletteItem('Read CSV').hover();
  await editor.drag(canvas.paletteItem('Read CSV'), await canvas.pointAt(0.13, 0.5));
  await fill(PATH, 'customers.csv');
  await editor.drag(canvas.output('source_2'), canvas.input('check', 'rules.0.in'));
  await canvas.select('check');
  await fill('Add to Rules 1: Keys', 'number');

  await canvas.paletteItem('Python').click();
  await canvas.paletteItem('Write Delta').click();
  await fill(PATH, 'out/orders');
  await editor.drag(canvas.output('check.invalid'), await canvas.pointAt(0.6, 0.65));
  await canvas.picker.getByRole('option', { name: 'Write Delta' }).click();
  await fill(PATH, 'out/rejects');
  await canvas.view.getByRole('button', { name: 'Tidy the layout' }).click();
  expect
    .soft(await canvas.surface.locator('.card-title').allTextContents())
    .toEqual(expect.arrayContaining(['orders.csv', 'customers.csv', 'check', 'python', 'orders', 'rejects']));

  await canvas.select('python');
  await inspector.getByRole('button', { name: 'Create function' }).click();
  await editor.page.getByRole('tab', { name: 'steps.py' }).waitFor();
  await eventually(() => editor.read('steps.py')).toContain('def python(df):\n    return df\n');
  const setBody = (body: string): Promise<boolean> =>
    editor.evaluate(async ({ window }, text) => {
      const [code] = window.visibleTextEditors.filter(({ document }) => document.fileName.endsWith('steps.py'));
      await code!.edit((edit) => edit.replace(code!.document.lineAt(4).range, `    ${text}`));
      return code!.document.save();
    }, body);
  const activeLine = () =>
    editor.evaluate(
      ({ window: { activeTextEditor: active } }) => active?.document.lineAt(active.selection.active).text,
    );

  await inspector.getByRole('button', { name: 'Preview', exact: true }).click();
  await panel.getByRole('grid', { name: 'Rows of python' }).waitFor(SPARK);
  expect.soft(await panel.getByText('Stale').count()).toBe(0);
  await setBody('return df.withColumn("twice", F.col("qty") * two)');
  await panel.getByText('Stale').waitFor();
  await button(canvas, 'Refresh the preview').click();
  await button(canvas, 'Go to Line 5').click(SPARK);
  await eventually(activeLine).toEqual(expect.stringContaining('* two)'));
  await setBody('return df.withColumn("twice", F.col("qty") * 2)');
  await editor.command('workbench.action.closeActiveEditor');

  await canvas.openPanel('Run');
  await button(canvas, 'Run').click();
  expect(await headline(canvas), await panel.innerText()).toBe('Succeeded');
  await eventually(() => canvas.node('check').locator('.port-count').allTextContents()).toEqual(['3', '1']);
  await canvas.fit();
  await canvas.node('check').getByRole('img', { name: 'check.invalid: 1 row' }).click();
  await panel.getByRole('grid', { name: 'Rows of check.invalid' }).waitFor(SPARK);
  expect.soft(await panel.getByRole('grid').innerText()).toContain('references(customer)');
  expect.soft(await editor.accessibilityViolations()).toEqual([]);

  const table = (name: string) => readRows('delta', editor.path(`out/${name}`), { orderBy: ['id'] });
  expect(await table('orders')).toEqual([
    { id: 1, customer: 7, qty: 2, twice: 4 },
    { id: 3, customer: 8, qty: 4, twice: 8 },
    { id: 4, customer: null, qty: 1, twice: 2 },
  ]);
  expect(await table('rejects')).toEqual([{ id: 2, customer: 9, qty: 5, errors: ['references(customer)'] }]);

  await button(canvas, 'Make a Test').click();
  await eventually(() => editor.text('routed.job.test.json'), SPARK.timeout).toContain('"check.invalid"');
}, 600_000);
