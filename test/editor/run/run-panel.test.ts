import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { openCanvas, type CanvasPage } from '../../support/canvas';
import { eventually, focusArrives, test } from '../../support/editor';
import { clustersFile, outcomeNotification, runFromPalette, SPARK } from '../../support/editor-spark';

const FILES = {
  'jobgraph.json': clustersFile(),
  'orders.csv': `id,customer,day,price
1,Ana,2026-01-05,12
2,,2026-02-10,30
3,Carla,2026-02-11,free
4,,2026-02-12,7
`,
};
const ORDERS = { id: 'orders', type: 'source', format: 'csv', path: 'orders.csv' };
const writing = (input: string): object => ({ id: 'result', type: 'destination', input, format: 'json', path: 'out' });

const button = (canvas: CanvasPage, name: string) => canvas.panel.getByRole('button', { name, exact: true });

async function headline(canvas: CanvasPage): Promise<string> {
  const title = canvas.panel.getByRole('heading', { name: /^(?!Running|Checking)/ });
  await title.waitFor(SPARK);
  return title.innerText();
}

test('a run takes a parameter, shows a failing rule’s rows, and reopens from the Runs view', async ({ editor }) => {
  await editor.write(FILES);
  const canvas = await openCanvas(editor, 'daily.job.json', {
    version: 1,
    name: 'daily',
    params: { since: { type: 'date', description: 'First day to load' } },
    on_failure: 'warn',
    nodes: [
      ORDERS,
      { id: 'recent', type: 'filter', input: 'orders', condition: 'day >= {since}' },
      { id: 'peek', type: 'debug', input: 'recent', actions: ['count'] },
      { id: 'named', type: 'rule', input: 'peek', rule: 'not_null', columns: ['customer'] },
      writing('named'),
    ],
  });
  const since = canvas.panel.getByRole('textbox', { name: 'since' });
  await canvas.clickBackground();
  await canvas.pressToFocus('Control+Enter', button(canvas, 'Run'));
  await canvas.pressToFocus('Enter', since);
  await canvas.panel.getByText('Enter a date, such as').waitFor();
  await canvas.type('2026-02-01');

  await button(canvas, 'Check').click();
  expect.soft(await headline(canvas)).toBe('Check passed');
  expect.soft(existsSync(editor.path('out'))).toBe(false);

  await since.press('Enter');
  await canvas.panel.getByRole('heading', { name: 'Check passed' }).waitFor({ state: 'hidden' });
  expect.soft(await headline(canvas)).toBe('Succeeded');
  expect.soft(await canvas.panel.getByRole('row', { name: 'Wrote' }).innerText()).toContain('3 rows');
  expect.soft(await canvas.panel.locator('details', { hasText: 'Debug output of peek' }).innerText()).toContain('3');
  const broken = canvas.panel.getByRole('grid', { name: 'Rows that broke named' }).locator('.grid-row');
  await eventually(() => broken.count()).toBe(2);
  expect
    .soft((await broken.allInnerTexts()).join())
    .toMatch(/not_null\(customer\)\s+2\s+NULL.*not_null\(customer\)\s+4\s+NULL/s);
  expect.soft(await canvas.node('named').locator('.run-badge').innerText()).toContain('2 rows failed');
  expect.soft(await canvas.node('result').locator('.run-badge').innerText()).toContain('3 rows');
  for (const theme of ['light', 'high-contrast', 'dark'] as const) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations('.bottom-panel')).toEqual([]);
  }

  await button(canvas, 'Clear the result').click();
  await button(canvas, 'Show past runs').click();
  await editor.command('workbench.action.closeAllEditors');
  await editor.page.getByRole('treeitem', { name: /^daily \(check\), Succeeded/ }).waitFor();
  await editor.page.getByRole('treeitem', { name: /^daily, Succeeded.*3 rows/ }).click();
  await eventually(() => broken.count()).toBe(2);
  await eventually(() => since.inputValue()).toBe('2026-02-01');
});

test('a long run is cancelled, and writes nothing', async ({ editor }) => {
  await editor.write(FILES);
  const query = 'SELECT max(crc32(CAST(id AS STRING))) AS digest FROM range(1000000000000)';
  const nodes = [ORDERS, { id: 'slow', type: 'sql', input: 'orders', query }, writing('slow')];
  const canvas = await openCanvas(editor, 'slow.job.json', { version: 1, name: 'slow', nodes });
  await canvas.openPanel('Run');
  await button(canvas, 'Run').click();
  await canvas.node('result').getByText('Running').waitFor(SPARK);
  await button(canvas, 'Cancel').click();
  expect.soft(await headline(canvas)).toBe('Cancelled');

  await editor.palette('Jobgraph: Run Job');
  await canvas.node('result').getByText('Running').waitFor(SPARK);
  await editor.notification('Running slow on local').getByRole('button', { name: 'Cancel' }).click();
  expect.soft(await (await outcomeNotification(editor)).innerText()).toContain('slow was cancelled');
  expect.soft(existsSync(editor.path('out'))).toBe(false);
});

test('a Spark error leads to its field and its word', async ({ editor }) => {
  await editor.write(FILES);
  const step = { id: 'priced', type: 'with_column', input: 'orders', column: 'cents' };
  const nodes = [ORDERS, { ...step, expression: '{rate} * CAST(price AS INT)' }, writing('priced')];
  const params = { rate: { type: 'integer' } };
  const canvas = await openCanvas(editor, 'cents.job.json', { version: 1, name: 'cents', params, nodes });
  await editor.palette('Jobgraph: Run Job');
  await editor.answer('cents: rate', '100');
  const outcome = await outcomeNotification(editor);
  expect.soft(await outcome.innerText()).toMatch(/cents failed at priced: .*free/s);
  expect.soft(await outcome.innerText()).not.toMatch(/org\.apache|Traceback/);

  const blamed = () =>
    editor.evaluate((vscode, file) => {
      const document = vscode.workspace.textDocuments.find(({ uri }) => uri.fsPath === file);
      const errors = vscode.languages.getDiagnostics(vscode.Uri.file(file)).filter(({ severity }) => severity === 0);
      return errors.map(({ range }) => document?.getText(range));
    }, editor.path('cents.job.json'));
  await eventually(blamed).toEqual(['CAST(price AS INT)']);

  await outcome.getByRole('button', { name: 'Go to Field' }).click();
  await focusArrives(canvas.field('Expression'));
  await canvas.press('ControlOrMeta+a');
  await canvas.type('id ');
  await eventually(blamed).toEqual([]);
});

test('Run Anyway leaves the last word to Spark', async ({ editor }) => {
  await editor.write(FILES);
  const source = { ...ORDERS, schema: 'id INT, customer STRING, day DATE, price STRING' };
  const nodes = [source, { id: 'dear', type: 'filter', input: 'orders', condition: 'cost > 10' }, writing('dear')];
  await openCanvas(editor, 'dear.job.json', { version: 1, name: 'dear', nodes });
  const refusal = await runFromPalette(editor);
  expect.soft(await refusal.innerText()).toContain('dear has an error at dear');
  await refusal.getByRole('button', { name: 'Run Anyway' }).click();
  await editor.notification(/dear failed at dear: .*cost/).waitFor(SPARK);
});
