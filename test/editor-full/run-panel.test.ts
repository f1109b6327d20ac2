import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/editor';
import { outcomeNotification, runFromPalette, SPARK } from '../support/editor-spark';
import { button, FILES, headline, ORDERS, writing } from '../support/run-panel';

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
