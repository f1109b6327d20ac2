import { expect } from 'vitest';
import { previewNodeNotice, previewRequest } from '../../core/protocol/run-canvas';
import { suggestRequest, traceRequest } from '../../core/protocol/trace-canvas';
import { profileColumns } from '../../core/run/profile';
import type { TraceStep } from '../../core/trace/trace';
import type { BarePage } from '../support/bare-page';
import { JOINED_JOB, joinedJobWith, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/page';

const TABLE = {
  columns: [
    { name: 'id', type: 'int' },
    { name: 'note', type: 'string' },
  ],
  rows: [[7, "it's"]],
};

function showPreview(editor: BarePage, link: string): void {
  const facts = {
    truncated: false,
    sampled: [],
    increments: [],
    warnings: [],
    seconds: 0,
    profile: profileColumns(TABLE),
  };
  editor.jobs.handle(previewRequest, ({ node }) => ({
    outcome: { status: 'succeeded', preview: { node, ...TABLE, ...facts } } as const,
  }));
  editor.jobs.active?.notify(previewNodeNotice, { node: link });
}

const DROPPED = {
  effect: 'dropped',
  rows: 2,
  brief: 'qty > 1',
  message: 'Dropped 2 rows: qty > 1 is false.',
  examples: ['note = <b>1</b>'],
} satisfies TraceStep['reasons'][number];

const STEPS: TraceStep[] = [
  { node: 'orders', type: 'source', rows: 3, start: true, reasons: [] },
  { node: 'big', type: 'filter', rows: 1, reasons: [DROPPED] },
  { node: 'once', type: 'distinct', rows: 0, reasons: [] },
  { node: 'both', type: 'join', rows: 1, inferred: true, reasons: [] },
  { node: 'out', type: 'destination', rows: 1, inferred: true, reasons: [] },
];

test('a trace starts at a cell or a condition, and marks the canvas until the job changes', async ({ editor }) => {
  const asked: object[] = [];
  editor.jobs.handle(traceRequest, ({ where, from }) => {
    asked.push({ where, from });
    return { status: 'succeeded', steps: STEPS } as const;
  });
  const canvas = await openCanvas(editor, 'a.job.json', JOINED_JOB);
  const count = (from: string, to: string) => canvas.link(from, to).locator('text').allTextContents();
  showPreview(editor, 'big');
  await canvas.panel.getByRole('gridcell', { name: '7', exact: true }).click({ button: 'right' });
  await canvas.view.getByRole('menuitem', { name: 'Trace This Value from the Sources' }).click();
  await canvas.panel.getByRole('heading', { name: 'Traced 3 rows of orders: out gets ≈1.' }).waitFor();
  expect(await canvas.panel.getByRole('row', { name: /^big/ }).innerText()).toContain('is false. note = <b>1</b>');
  const counts = [count('orders', 'big'), count('big', 'both'), count('once', 'both'), count('both', 'out')];
  expect((await Promise.all(counts)).flat()).toEqual(['3', '1', '0', '≈1']);
  await canvas.node('big').getByText('Dropped: qty > 1').waitFor();
  expect(await editor.accessibilityViolations()).toEqual([]);

  await canvas.panel.getByLabel('Rows of').selectOption('big.rest');
  await canvas.panel.getByRole('textbox', { name: 'where' }).fill('qty IS NULL');
  await canvas.press('Enter');
  await eventually(() => asked.length).toBe(2);
  await canvas.openPanel('Preview');
  await canvas.panel.getByRole('gridcell', { name: "it's", exact: true }).click();
  await canvas.press('ContextMenu');
  await canvas.view.getByRole('menuitem', { name: 'Trace This Row from Here' }).click();
  await eventually(() => asked).toEqual([
    { where: 'id = 7' },
    { where: 'qty IS NULL', from: 'big.rest' },
    { where: "id = 7 AND note = 'it\\'s'", from: 'big' },
  ]);

  await editor.write({ 'a.job.json': JSON.stringify(JOINED_JOB).replace('qty > 1', 'qty > 0') });
  await canvas.panel.getByText('Stale').waitFor();
  expect([await count('orders', 'big'), await count('big', 'both')]).toEqual([['3'], []]);
  expect(await canvas.node('big').getByText('Dropped').count()).toBe(0);
  await canvas.panel.getByRole('button', { name: 'Clear the trace' }).click();
  await eventually(() => count('orders', 'big')).toEqual([]);
});

test('ticked suggestions become a check behind the previewed port, in one undo step', async ({ editor }) => {
  const suggestions = ['id', 'shop', 'qty'].map((name) => ({
    rule: { rule: 'not_null', columns: [name] },
    claim: `${name} is never NULL`,
    evidence: 'All 500 rows have a value.',
  }));
  editor.jobs.handle(suggestRequest, () => ({ status: 'succeeded', rows: 500, suggestions }) as const);
  const small = { id: 'small', type: 'destination', input: 'big.rest', format: 'json', path: 'small' };
  const canvas = await openCanvas(editor, 'a.job.json', joinedJobWith(small));
  const before = await canvas.text();
  const button = (name: string) => canvas.panel.getByRole('button', { name });
  showPreview(editor, 'big.rest');
  await button('Suggest Rules').click();
  await canvas.panel.getByRole('heading', { name: '3 rules from all 500 rows.' }).waitFor();
  expect(await button('Add a Check').isDisabled()).toBe(true);
  await button('Tick All').click();
  await canvas.panel.getByText('shop is never NULL').click();
  expect(await editor.accessibilityViolations()).toEqual([]);
  await button('Add a Check').click();

  await eventually(() => canvas.values('check')).toEqual({
    id: 'check',
    type: 'check',
    input: 'big.rest',
    max_invalid: 0,
    rules: [suggestions[0]?.rule, suggestions[2]?.rule],
  });
  expect(await canvas.wiring()).toEqual(expect.arrayContaining(['check>small', 'big+once>both']));
  await canvas.press('Control+z');
  await eventually(() => canvas.text()).toBe(before);
});
