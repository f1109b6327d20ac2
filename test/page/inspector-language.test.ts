import { expect } from 'vitest';
import { eventually, test } from '../support/page';
import { openForms } from '../support/inspector';

test('fields complete, show squiggles and offer fixes', async ({ editor }) => {
  const { show, type, button, keyboard, suggestion, inspector, expectFields } = await openForms(
    editor,
    [
      { id: 'kept', type: 'filter' },
      { id: 'out', type: 'destination', input: 'kept', format: 'json' },
    ],
    { params: { day: { type: 'date' } } },
  );
  await show('kept');
  await keyboard.type('coale');
  await suggestion('coalesce').waitFor();
  await keyboard.press('Tab');
  await keyboard.type('pri');
  await suggestion('price').waitFor();
  await keyboard.press('Enter');
  await expectFields('kept', { condition: 'coalesce(price)' });

  await type('Condition', 'statsu = 1');
  await eventually(() => inspector.locator('.cm-lintRange-error').allInnerTexts()).toEqual(['statsu']);
  await expectFields('kept', { condition: 'statsu = 1' });
  // The fix on show is now of an earlier text, and must not take this keystroke back.
  await button(/Change to status/).waitFor();
  await keyboard.type('0');
  await button(/Change to status/).click();
  await expectFields('kept', { condition: 'status = 10' });
  await inspector.locator('.cm-lintRange-error').waitFor({ state: 'detached' });

  await show('out', ['path']);
  await keyboard.type('out/<d');
  await editor.webview.getByRole('option', { name: /day/ }).click();
  await expectFields('out', { format: 'json', path: 'out/{day}' });
  expect(await inspector.locator('.code-placeholder').innerText()).toBe('{day}');
});

test('choosing a column lights up its lineage', async ({ editor }) => {
  const { show, button, inspector, keyboard } = await openForms(editor, [
    { id: 'priced', type: 'with_column', column: 'total', expression: 'qty * price' },
    { id: 'named', type: 'rename', input: 'priced', mappings: { total: 'amount' } },
    { id: 'slim', type: 'select', input: 'priced', columns: ['id'] },
  ]);
  const names = (): Promise<string[]> => inspector.locator('.column-name').allInnerTexts();
  const lit = (): Promise<(string | undefined)[]> =>
    editor.webview.locator('.react-flow__node.lit').evaluateAll((nodes) => nodes.map((node) => node.dataset.id));
  await show('priced');
  await eventually(names).toEqual(['id', 'customer_id', 'qty', 'price', 'status', 'total']);
  await button(/^total/).click();
  await eventually(lit).toEqual(['orders', 'priced', 'named']);
  await keyboard.press('Home');
  await keyboard.press('Enter');
  await eventually(lit).toEqual(['orders', 'priced', 'named', 'slim']);
  await button('Input').click();
  await eventually(names).toEqual(['id', 'customer_id', 'qty', 'price', 'status']);
  await eventually(lit).toEqual([]);
});

test('a hint is turned off for the job or for the project, and the settings list the codes', async ({ editor }) => {
  await editor.write({ 'jobgraph.json': '// Ours\n{}' });
  const { canvas, show, box, button, suggestion, inspector } = await openForms(editor, [
    { id: 'look', type: 'debug' },
    { id: 'out', type: 'destination', input: 'look', format: 'json', path: 'out' },
  ]);
  const issues = await canvas.openPanel('Issues');
  await show('look');
  await issues.getByRole('button', { name: 'Turn off no-validations in this file' }).click();
  await eventually(async () => JSON.parse(await canvas.text()).lint).toEqual({ ignore: ['no-validations'] });
  await issues.getByText('Nothing checks').waitFor({ state: 'hidden' });
  expect(await inspector.getByRole('button', { name: 'Turn off' }).count()).toBe(0);
  await issues.getByRole('button', { name: 'Turn off debug-node in the project' }).click();
  await issues.getByText('No issues.').waitFor();
  expect(await editor.read('jobgraph.json')).toMatch(/^\/\/ Ours[^]*"ignore": \["debug-node"\]/);

  await canvas.openSettings();
  await button(/^Lint/).waitFor();
  await box('Add to Lint: Turned off').click();
  await suggestion('unused-param').click();
  await eventually(async () => JSON.parse(await canvas.text()).lint.ignore).toEqual(['no-validations', 'unused-param']);
});
