/** What the user did not ask to change stays as it is. */
import { expect } from 'vitest';
import { JOINED_JOB, openCanvas } from '../support/canvas';
import { openForms } from '../support/inspector';
import { eventually, focusArrives, test } from '../support/page';

test('a switch between the forms of a field loses neither its value nor its comments', async ({ editor }) => {
  const { canvas, show, type, box, button, inspector, expectFields } = await openForms(editor, [
    { id: 'near', type: 'join', with: 'orders', on: 'l.id < r.id' },
    { id: 'same', type: 'join', with: 'orders', on: ['@id'] },
  ]);
  const text = (await canvas.text()).replace('"@id"', '"id" /* the key */');
  await editor.write({ [canvas.file]: text });

  await show('near');
  await button('Columns').first().click();
  await inspector.getByText('the file keeps: l.id < r.id').waitFor();
  await button('Condition').click();
  expect(await box('On').innerText()).toBe('l.id < r.id');
  await show('same');
  await button('Condition').click();
  await button('Columns').first().click();
  expect(await box('On 1').innerText()).toBe('id');
  await editor.jobs.flush(editor.uri(canvas.file));
  expect(await canvas.text()).toBe(text);

  await show('near');
  await button('Columns').first().click();
  await type('Add to On', 'qty');
  await expectFields('near', { on: ['qty'] });
});

test('Tab and Enter take a column only once one is picked or typed for', async ({ editor }) => {
  const { show, type, box, keyboard, inspector, suggestion, expectFields } = await openForms(editor, [
    { id: 'out', type: 'destination', format: 'json', path: 'out' },
    { id: 'sane', type: 'rule', rule: 'range', column: 'price', min: 0 },
  ]);
  await show('out');
  await box('Add to Partition by').click();
  await suggestion('id').waitFor();
  await keyboard.press('Tab');
  await type('Add to Columns', 'sta');
  await suggestion('status').waitFor();
  await keyboard.press('Tab');
  await expectFields('out', { format: 'json', path: 'out', columns: ['status'] });

  await show('sane');
  for (const key of ['Enter', 'Tab']) {
    await inspector.locator('.box-opener').first().click();
    await suggestion('id').waitFor();
    await keyboard.press(key);
    expect(await box('Column').innerText()).toBe('price');
    await box('Lowest').focus();
    await suggestion('id').waitFor({ state: 'hidden' });
  }
  await box('Column').press('ArrowDown');
  await suggestion('id').waitFor();
  await keyboard.press('ArrowDown');
  await keyboard.press('Tab');
  await expectFields('sane', { rule: 'range', column: 'id', min: 0 });
});

test('a double click adds one node, and Enter leads to its first box, not to a choice', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'joined.job.json', JOINED_JOB);
  await canvas.paletteItem('Range').dblclick();
  await canvas.pressToFocus('Enter', canvas.field('Column'));
  await canvas.type('amount');
  await eventually(() => canvas.values('range')).toMatchObject({ rule: 'range', column: 'amount' });
  expect(await canvas.nodes.count()).toBe(JOINED_JOB.nodes.length + 1);
  await canvas.paletteItem('Validate schema').click();
  await canvas.press('Enter');
  await focusArrives(canvas.inspector.getByRole('button', { name: 'Add to Rules' }));
});

test('a name that is refused leaves the one from before the typing', async ({ editor }) => {
  const { canvas, show, type, box, keyboard, inspector, expectFields } = await openForms(editor, [
    { id: 'paid_only', type: 'rename', mappings: { id: 'key', qty: 'count' } },
    { id: 'out', type: 'destination', input: 'paid_only', format: 'json', path: 'out' },
  ]);
  await show('paid_only');
  await type('Id', 'orders');
  await inspector.getByText('Another node has the id "orders"').waitFor();
  await keyboard.press('Tab');
  await eventually(() => box('Id').innerText()).toBe('paid_only');
  await inspector.getByRole('textbox', { name: /name 2$/ }).focus();
  await keyboard.press('ControlOrMeta+a');
  await keyboard.type('id');
  await inspector.getByText('"id" is here already.').waitFor();
  await editor.jobs.flush(editor.uri(canvas.file));
  await expectFields('paid_only', { mappings: { id: 'key', qty: 'count' } });
  expect(await canvas.wiring()).toEqual(['orders', 'orders>paid_only', 'paid_only>out']);
});

test('a parameter’s uses follow its name, and those of a name on the way do not', async ({ editor }) => {
  const { canvas, type, inspector, expectFields } = await openForms(
    editor,
    [{ id: 'big', type: 'filter', condition: 'qty > {least} AND {low} < {least} AND {{least}}' }],
    { params: { least: { default: 1 } }, spark: { configs: { 'spark.a': '{least}' } } },
  );
  await canvas.openSettings();
  await type('Parameters: name 1', 'low est');
  await inspector.getByText('Use only letters, digits and _').waitFor();
  await type('Parameters: name 1', 'lowest');
  await expectFields('big', { condition: 'qty > {lowest} AND {low} < {lowest} AND {{least}}' });
  expect(JSON.parse(await canvas.text())).toMatchObject({
    params: { lowest: { default: 1 } },
    spark: { configs: { 'spark.a': '{lowest}' } },
  });
});

test('a choice takes out the fields that it leaves behind, and going back restores them', async ({ editor }) => {
  const merge = { format: 'delta', path: 'out', mode: 'merge', merge_keys: ['id'], merge_condition: 'T.id > 0' };
  const range = { rule: 'range', column: 'qty', min: 1, max: 9, extra: true };
  const { show, select, expectFields } = await openForms(editor, [
    { id: 'out', type: 'destination', ...merge },
    { id: 'sane', type: 'rule', ...range },
  ]);
  await show('out');
  await select('Mode').selectOption('append');
  await expectFields('out', { format: 'delta', path: 'out', mode: 'append' });
  await select('Mode').selectOption('merge');
  await expectFields('out', merge);

  await show('sane');
  await select('Rule').selectOption('Pattern');
  await expectFields('sane', { rule: 'regex', column: 'qty', extra: true });
  await select('Rule').selectOption('Row count');
  await expectFields('sane', { rule: 'row_count', extra: true });
  await select('Rule').selectOption('Range');
  await expectFields('sane', range);
});

test('a row of Validate schema labels its boxes, and takes .5', async ({ editor }) => {
  const { show, type, inspector, expectFields } = await openForms(editor, [
    { id: 'checked', type: 'validate_schema', rules: [{ field: 'qty', type: 'number' }] },
  ]);
  await show('checked');
  expect(await inspector.locator('.row .field-label').allInnerTexts()).toEqual(
    expect.arrayContaining(['Column', 'Type']),
  );
  await type('Rules 1: Lowest', '.5');
  await expectFields('checked', { rules: [{ field: 'qty', type: 'number', min_value: 0.5 }] });
});
