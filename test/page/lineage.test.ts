import { expect } from 'vitest';
import { newRecord, Recording } from '../../runner/history/recording';
import type { BarePage } from '../support/bare-page';
import { eventually, test } from '../support/page';
import { Uri } from '../support/page-vscode';
import { chain } from '../support/projects';

const select = (...columns: string[]) => ({ type: 'select', columns });

async function showLineage(editor: BarePage, from?: string) {
  await editor.command('jobgraph.showLineage', from && Uri.file(editor.path(from)));
  const { page } = editor;
  return {
    page,
    card: (name: string) => page.getByRole('main').getByRole('group', { name: new RegExp(`^${name}(,|$)`) }),
    lit: () => page.getByRole('main').locator('[data-lit] > :first-child').allTextContents(),
    details: page.getByRole('complementary', { name: 'Details' }),
    find: page.getByRole('searchbox'),
  };
}

test('a column’s path lights up through jobs, follows edits, and says where it ends', async ({ editor }) => {
  const clean = (name: string) => chain('raw', [select('id', `amount AS ${name}`)], 'clean');
  await editor.write({
    'orders.csv': 'id,amount\n1,2\n',
    'code.py': 'def go(df):\n    return df\n',
    'ingest.job.json': chain({ format: 'csv', path: 'orders.csv' }, [], 'raw'),
    'clean.job.json': clean('net'),
    'score.job.json': chain('clean', [{ type: 'python', file: 'code.py', function: 'go' }], 'scores'),
  });
  const heading = {
    kind: 'run',
    file: editor.path('ingest.job.json'),
    name: 'ingest',
    cluster: 'local',
    params: {},
  } as const;
  const written = [{ type: 'written', node: 'out', path: 'raw', mode: 'overwrite', rows: 1_200 } as const];
  await (await Recording.begin(newRecord(heading))).finish({ status: 'succeeded', written });

  const { page, card, lit, details } = await showLineage(editor, 'ingest.job.json');
  await card('Table raw').getByText('1,200 rows').waitFor();
  await card('Table scores').getByText('Columns unknown').waitFor();
  await card('Table raw')
    .getByRole('button', { name: /^amount/ })
    .click();
  await eventually(async () => (await lit()).sort()).toEqual(['amount', 'amount', 'net']);
  await details.getByText(/The trail ends at node "s1" of score.job.json/).waitFor();
  await eventually(() => page.locator('.react-flow__edge.lit').count()).toBe(5);
  expect(await editor.accessibilityViolations()).toEqual([]);

  await editor.write({ 'clean.job.json': clean('gross') });
  await eventually(lit).toContain('gross');

  await card('Table raw').press('Escape');
  await eventually(lit).toEqual([]);
  for (const key of ['ArrowRight', 'ArrowRight', 'Tab', 'Enter']) await page.keyboard.press(key);
  await eventually(lit).toEqual(['id', 'id', 'id']);

  await card('Table clean').getByText('clean', { exact: true }).dblclick();
  await page.locator('.react-flow__node.selected[data-id="out"]').waitFor();
  expect(editor.jobs.active?.document.uri.fsPath).toBe(editor.path('clean.job.json'));
});

test('a large project shows a neighbourhood, and search reaches the rest', async ({ editor }) => {
  const jobs = Array.from({ length: 80 }, (_, at) => [
    `part${at}.job.json`,
    chain(at < 70 ? 'hub' : `part${at - 1}`, [select('id', `id AS own${at}`)], `part${at}`),
  ]);
  await editor.write({
    ...Object.fromEntries(jobs),
    'hub.job.json': chain({ path: 'outside', schema: 'id INT' }, [], 'hub'),
  });
  const { page, card, lit, details, find } = await showLineage(editor, 'part75.job.json');
  const names = () => page.locator('.lineage-head strong').allTextContents();
  await eventually(names).toHaveLength(11);

  await find.fill('hub');
  await find.press('Enter');
  await card('Table hub')
    .getByRole('button', { name: /^\+\d+/ })
    .waitFor({ state: 'attached' });
  expect(await names()).toHaveLength(60);
  expect(await details.getByRole('group', { name: 'Read by' }).getByRole('button').count()).toBe(70);

  await find.fill('own79');
  await find.press('ArrowDown');
  await page.keyboard.press('Enter');
  await eventually(lit).toContain('own79');
  await card('Source outside').waitFor({ state: 'attached' });
});
