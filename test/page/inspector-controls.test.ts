import { expect } from 'vitest';
import { eventually, focusArrives, test } from '../support/page';
import { openForms, ORDERS } from '../support/inspector';
import { Uri, window } from '../support/page-vscode';

test('lists, maps and tables of rules edit the file', async ({ editor }) => {
  const { show, type, box, button, select, checkbox, keyboard, inspector, expectFields } = await openForms(editor, [
    { id: 'pick', type: 'select' },
    { id: 'sorted', type: 'sort', columns: ['qty', 'price'] },
    { id: 'made', type: 'struct', column: 's', fields: { id: 'id' } },
    { id: 'checked', type: 'validate_schema' },
    { id: 'gate', type: 'quality_gate' },
  ]);

  await show('pick');
  await keyboard.type('1 \n2 \n3 ');
  await keyboard.press('Alt+ArrowUp');
  await expectFields('pick', { columns: ['1 ', '3 ', '2 '] });
  await box('Columns 1').hover();
  await editor.drag(inspector.locator('.row-grip').first(), box('Add to Columns'));
  await expectFields('pick', { columns: ['3 ', '2 ', '1 '] });
  for (let left = 3; left > 0; left--) await button('Remove Columns 1').click();
  await expectFields('pick', {});
  await button('Add all columns').click();
  await expectFields('pick', { columns: ['id', 'customer_id', 'qty', 'price', 'status'] });

  await show('sorted');
  await button('price: ascending').click();
  await box('Columns 2').press('Alt+ArrowUp');
  await expectFields('sorted', { columns: ['price', 'qty'], ascending: [false, true] });
  await box('Columns 2').press('ControlOrMeta+a');
  await keyboard.press('Backspace');
  await keyboard.type('id');
  await expectFields('sorted', { columns: ['price', 'id'], ascending: [false, true] });
  await button('Remove Columns 2').click();
  await expectFields('sorted', { columns: ['price'], ascending: false });

  // On the way, the new key is a taken one, and the next looks like a number.
  await show('made');
  await type('Add to Fields', 'id2');
  await button('Nest fields in id2').click();
  await type('Add to Fields: id2', 'n');
  await type('Fields: id2: n', 'qty');
  await type('Add to Fields', '20x');
  await keyboard.press('Tab');
  await keyboard.type('1');
  await expectFields('made', { column: 's', fields: { id: 'id', id2: { n: 'qty' }, '20x': '1' } });

  await show('checked');
  await button('Add to Rules').click();
  await keyboard.type('qty');
  await keyboard.press('Tab');
  await keyboard.type('n');
  await checkbox('Rules 1: Required').check();
  await type('Rules 1: Lowest', '-1.50');
  await expectFields('checked', { rules: [{ field: 'qty', type: 'number', required: true, min_value: -1.5 }] });
  expect(await box('Rules 1: Lowest').innerText()).toBe('-1.50');

  await show('gate');
  await button('Add to Rules').click();
  await select('Rules 1: Rule').selectOption('Not null');
  await type('Add to Rules 1: Columns', 'id');
  await expectFields('gate', { rules: [{ rule: 'not_null', columns: ['id'] }] });
});

test('choices, options, files and values of several forms edit the file', async ({ editor }) => {
  const { show, type, box, button, select, checkbox, suggestion, expectFields } = await openForms(editor, [
    { id: 'joined', type: 'join', with: 'orders', on: ['id'], how: 'LEFT_OUTER' },
    { id: 'filled', type: 'fill_na' },
    { id: 'shown', type: 'debug' },
    { id: 'odd', type: 'teleport', to: { planet: 'Mars' }, speed: 3 },
  ]);

  await show('joined');
  expect(await select('Kind').inputValue()).toBe('"left"');
  await select('Kind').selectOption('inner');
  await button('Condition').click();
  await expectFields('joined', { on: 'l.id = r.id' });
  await button('Columns').first().click();
  await expectFields('joined', { on: ['id'] });

  await show('filled');
  await type('Value', '0');
  await expectFields('filled', { value: 0 });
  await type('Value', '"0"');
  await expectFields('filled', { value: '0' });
  await button('Per column').click();
  await box('Add to Value').click();
  await suggestion('status').click();
  await type('Value: status', 'new');
  await expectFields('filled', { value: { status: 'new' } });

  await show('shown');
  await checkbox('count').check();
  await checkbox('show').uncheck();
  await expectFields('shown', { actions: ['print_schema', 'count'] });

  await show('odd');
  await type('to: planet', 'Io');
  await expectFields('odd', { to: { planet: 'Io' }, speed: 3 });
  await button('Remove speed').click();
  await expectFields('odd', { to: { planet: 'Io' } });

  await editor.write({ 'more/{a}.csv': 'id\n1\n' });
  await show('orders', ['options', 'sep']);
  await type('Separator', ';');
  await type('Add to Options', 'quoted');
  await type('Options: quoted', '1.10');
  window.showOpenDialog.mockResolvedValue([Uri.file(editor.path('more/{a}.csv'))]);
  await button('Browse').click();
  await editor.webview.getByRole('menuitem', { name: 'Choose a file…' }).click();
  const { format, schema } = ORDERS;
  await expectFields('orders', { format, schema, path: 'more/{!a}.csv', options: { sep: ';', quoted: '1.10' } });
});

test('the settings hold the name, parameters, on_failure and Spark settings', async ({ editor }) => {
  const { canvas, type, button, select } = await openForms(editor, []);
  await canvas.openSettings();
  await type('Name', 'daily');
  await type('Add to Parameters', 'code');
  await select('Parameters: code: Type').selectOption('string');
  await type('Parameters: code: Default', '7');
  await select('When a rule fails').selectOption('warn');
  await button('Spark').click();
  await type('Add to Spark: Settings', 'spark.a');
  await type('Spark: Settings: spark.a', '8');
  await eventually(async () => JSON.parse((await editor.text('forms.job.json')) ?? '')).toEqual({
    version: 1,
    name: 'daily',
    params: { code: { type: 'string', default: '7' } },
    on_failure: 'warn',
    spark: { configs: { 'spark.a': 8 } },
    nodes: [ORDERS],
  });
});

test('typing keeps its place while the file echoes it, and undo works from inside a field', async ({ editor }) => {
  const { canvas, show, type, box, keyboard, inspector, expectFields } = await openForms(editor, [
    { id: 'kept', type: 'filter', condition: 'qty > 0' },
    { id: 'out', type: 'destination', input: 'kept', format: 'json', path: 'out' },
  ]);
  await show('kept', ['condition']);
  await keyboard.press('Home');
  await editor.withoutPause(() => keyboard.type("status = 'c/é' OR "));
  await expectFields('kept', { condition: "status = 'c/é' OR qty > 0" });
  await keyboard.press('ControlOrMeta+z');
  await eventually(() => box('Condition').innerText()).toBe("status = 'c/é' qty > 0");
  await keyboard.press('Delete');
  await expectFields('kept', { condition: "status = 'c/é' ty > 0" });

  await type('Id', 'out');
  await inspector.getByText('Another node has the id "out"').waitFor();
  await keyboard.type('er');
  await eventually(async () => (await canvas.values('out'))?.input).toBe('outer');
  await keyboard.press('ControlOrMeta+z');
  await eventually(() => box('Id').innerText()).not.toBe('outer');
  await focusArrives(box('Id'));
});
