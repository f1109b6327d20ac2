import { eventually, test } from '../support/editor';
import { flow } from '../support/lint';

const NAME = 'typed.job.json';

const jobWith = (condition: string): string =>
  flow({
    top: { params: { since: { type: 'date', default: '2026-01-01' } } },
    transforms: [
      { type: 'checkpoint' },
      { type: 'collect', column: 'id', as: 'ids' },
      {
        type: 'select',
        columns: ['id', 'day', "upper(coalesce(name, 'none')) AS name", 'cast(qty AS bigint) * 2 AS qty'],
      },
      { type: 'filter', condition },
    ],
    output: { path: '${env:LAKE}/{since}' },
  });

test('placeholders complete in the text editor, however they are opened, and leave no stray bracket', async ({
  editor,
}) => {
  const { page } = editor;
  await editor.write({ [NAME]: jobWith('HERE') });
  await editor.open(NAME, 'text');
  await page.locator('.codelens-decoration', { hasText: 'Run' }).waitFor();
  await editor.evaluate(({ window, Selection }) => {
    const active = window.activeTextEditor!;
    const offset = active.document.getText().indexOf('HERE');
    active.selection = new Selection(active.document.positionAt(offset), active.document.positionAt(offset + 4));
  });

  await editor.statusBar.getByText('(4 selected)').waitFor();

  const complete = async (typed: string, label: string): Promise<void> => {
    await page.keyboard.type(typed);
    await page.locator('.suggest-widget.visible .focused .label-name').getByText(label, { exact: true }).waitFor();
    await page.keyboard.press('Tab');
    await page.locator('.suggest-widget.visible').waitFor({ state: 'hidden' });
  };
  await complete('id IN ({{', 'ids');
  await complete(') AND id IN (<<', 'ids');
  await complete(') AND day > {', 'since');
  await complete(' AND day <> <', 'since');
  // Typed at a machine's speed, the list for AND may still be on its way to VS Code, which then keeps it for `qt`.
  await page.keyboard.insertText(' AND ');
  await complete('qt', 'qty');
  await page.keyboard.type(' < 9');

  const condition = 'id IN ({{ids}}) AND id IN ({{ids}}) AND day > {since} AND day <> {since} AND qty < 9';
  await eventually(() => editor.text(NAME)).toBe(jobWith(condition));
  const colourOf = (text: string): Promise<string> =>
    page
      .locator('.view-line span span', { hasText: text })
      .last()
      .evaluate((token) => getComputedStyle(token).color);
  const tokens = ['{{ids}}', '{since}', 'AND', 'upper', '"filter"'];
  await eventually(async () => new Set(await Promise.all(tokens.map(colourOf))).size).toBe(tokens.length);
});
