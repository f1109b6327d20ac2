import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { button, FILES, headline, ORDERS, writing } from '../support/run-panel';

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
