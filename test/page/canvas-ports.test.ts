import { expect } from 'vitest';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import { readJob } from '../../core/model/job';
import { makeTestRequest, previewRequest, runStateNotice } from '../../core/protocol/run-canvas';
import type { RunRecord } from '../../core/run/record';
import { newRecord } from '../../runner/history/recording';
import { openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/page';

const source = (id: string) => ({ id, type: 'source', format: 'json', path: id, schema: 'id INT, shop INT' });
const destination = (id: string, input?: string) => ({ id, type: 'destination', input, format: 'json', path: id });
const jobOf = (...nodes: object[]) => ({ version: 1, name: 'ports', nodes });
const KNOWN_SHOP = { rule: 'references', columns: ['shop'] };

test('every kind of port is named, and is linked by mouse in either direction', async ({ editor }) => {
  const canvas = await openCanvas(
    editor,
    'mouse.job.json',
    jobOf(
      source('orders'),
      { id: 'big', type: 'filter', input: 'orders', condition: 'id > 1' },
      { id: 'ok', type: 'check', input: 'big', rules: [KNOWN_SHOP] },
      { id: 'all', type: 'concat', input: 'ok', with: 'big' },
      source('shops'),
      { id: 'query', type: 'sql', inputs: { 'a "view"': 'shops' }, query: 'SELECT 1' },
      destination('rejects'),
    ),
  );
  const names = (id: string) => canvas.node(id).getByRole('img', { name: /^(In|Out)put/ });
  const named = (id: string) => names(id).evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  const opacity = () => canvas.output('big.rest').evaluate((port) => getComputedStyle(port).opacity);
  const height = async (id: string) => (await canvas.node(id).boundingBox())?.height;
  expect(await named('ok')).toEqual([
    'Input, from big',
    'Input Known shop, not linked',
    'Output Valid',
    'Output Invalid',
  ]);
  await canvas.link('shops', 'query').waitFor({ state: 'attached' });

  // A filter's unused port takes no room, and shows only under the pointer.
  expect([await opacity(), await height('big')]).toEqual(['0', await height('orders')]);
  await canvas.node('big').hover();
  expect(await opacity()).toBe('1');

  await editor.drag(canvas.output('shops'), canvas.input('ok', 'rules.0.in'));
  await eventually(() => canvas.values('ok')).toMatchObject({ input: 'big', rules: [{ in: 'shops' }] });
  await editor.drag(canvas.output('ok.invalid'), canvas.node('rejects'));
  await canvas.link('ok.invalid', 'rejects').waitFor({ state: 'attached' });
  await editor.drag(canvas.input('all', 'with'), canvas.output('ok.invalid'));
  await eventually(() => canvas.values('all')).toMatchObject({ with: 'ok.invalid' });
  await editor.drag(canvas.output('big.rest'), canvas.input('all', 'with.1'));
  await eventually(() => canvas.values('all')).toMatchObject({ input: 'ok', with: ['ok.invalid', 'big.rest'] });
  await editor.drag(canvas.output('orders'), canvas.input('query', 'inputs'));
  await eventually(async () => (await canvas.values('query'))?.inputs).toEqual({
    'a "view"': 'shops',
    orders: 'orders',
  });

  expect(await canvas.node('big').locator('.port-label').allTextContents()).toEqual(['Kept', 'Rest']);
  expect(await canvas.node('ok').getAttribute('aria-label')).toContain(
    'From big and shops as Known shop. Outputs Valid and Invalid',
  );
  expect(await editor.accessibilityViolations()).toEqual([]);
});

test('C again chooses another port, and the node’s menu adds and connects at each', async ({ editor }) => {
  const big = { id: 'big', type: 'filter', input: 'orders', condition: 'id > 1' };
  const canvas = await openCanvas(editor, 'keys.job.json', jobOf(source('orders'), big, destination('small')));
  const hint = () => canvas.view.locator('.link-hint').textContent();
  const choose = async (name: string): Promise<void> => {
    await canvas.node('big').click({ button: 'right' });
    await canvas.view.getByRole('menuitem', { name }).click();
    await focusArrives(canvas.picker);
  };

  await canvas.select('big');
  await canvas.press('c');
  await eventually(hint).toMatch(/Link big to ….*other port/);
  await canvas.press('c');
  await eventually(hint).toMatch(/Link big\.rest to …/);
  await canvas.press('Tab');
  await eventually(hint).toMatch(/Link big\.rest to small/);
  await canvas.press('c');
  await eventually(() => canvas.wiring()).toContain('big.rest>small');

  await choose('Rest: Add a Node…');
  await canvas.type('limit');
  await canvas.press('Enter');
  await eventually(() => canvas.wiring()).toContain('big.rest>limit');

  await editor.drag(canvas.output('orders'), canvas.input('small'));
  await eventually(() => canvas.wiring()).toContain('orders>small');
  await choose('Rest: Connect to…');
  await canvas.picker.getByRole('option', { name: /^small/ }).click();
  await eventually(() => canvas.wiring()).toContain('big.rest>small');
});

test('ports show the rows of a run until an edit, and each can be previewed and tested', async ({ editor }) => {
  const jobWith = (column: string) =>
    jobOf(
      source('orders'),
      { id: 'ok', type: 'check', input: 'orders', rules: [{ rule: 'not_null', columns: [column] }] },
      destination('good', 'ok'),
      destination('bad', 'ok.invalid'),
    );
  const asked: string[] = [];
  editor.jobs.handle(makeTestRequest, ({ node }) => void asked.push(`test ${node}`));
  editor.jobs.handle(previewRequest, ({ node }) => {
    asked.push(node);
    return { outcome: { status: 'failed', error: { kind: 'job', message: `No Spark for ${node}` } } };
  });
  const canvas = await openCanvas(editor, 'counts.job.json', jobWith('id'));
  const record: RunRecord = {
    ...newRecord({ kind: 'run', file: '/a.job.json', name: 'a', cluster: 'local', params: {} }),
    status: 'succeeded',
    ports: [
      { type: 'port', node: 'ok', rows: 12_345_678 },
      { type: 'port', node: 'ok', port: 'invalid', rows: 0 },
    ],
    fingerprints: [...fingerprints(readJob(JSON.parse(await canvas.text())))],
  };
  editor.jobs.active?.notify(runStateNotice, { busy: false, shown: { record, activity: '', log: [] } });
  const counts = () => canvas.surface.locator('.port-count').allTextContents();
  await eventually(counts).toEqual(['12.3M', '0']);

  await canvas.node('ok').getByRole('img', { name: 'ok.invalid: 0 rows' }).click();
  await canvas.panel.getByText('No Spark for ok.invalid').waitFor();
  await canvas.panel.getByRole('group', { name: 'Port' }).getByRole('button', { name: 'Valid', exact: true }).click();
  await canvas.output('ok.invalid').click({ button: 'right' });
  await canvas.view.getByRole('menuitem', { name: 'Make a Test', exact: true }).click();
  const { x, y } = await canvas.pointOnLink('ok.invalid', 'bad');
  await editor.page.mouse.click(x, y);
  await canvas.surface.getByRole('toolbar', { name: 'Selected link' }).getByRole('button', { name: 'Preview' }).click();
  await eventually(() => asked).toEqual(['ok.invalid', 'ok', 'test ok.invalid', 'ok.invalid']);

  await editor.write({ 'counts.job.json': jobWith('shop') });
  await eventually(counts).toEqual([]);
});

test('one click beside a quarantine routes its rows, and one undo takes that back', async ({ editor }) => {
  const canvas = await openCanvas(
    editor,
    'copies.job.json',
    jobOf(
      source('orders'),
      { id: 'has_id', type: 'rule', input: 'orders', rule: 'not_null', columns: ['id'] },
      destination('good', 'has_id'),
      { id: 'bad', type: 'quarantine_invalid', format: 'json', path: 'bad' },
    ),
  );
  const before = await canvas.text();
  await canvas.node('bad').getByRole('button', { name: 'Route with a Check' }).click();
  await eventually(async () => (await canvas.wiring()).sort()).toEqual([
    'check.invalid>bad',
    'check>good',
    'orders',
    'orders>check',
  ]);
  expect(Object.fromEntries((await canvas.job()).layout)).toMatchObject({ check: [280, 0], bad: [560, 110] });
  await focusArrives(canvas.node('check'));
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.text()).toBe(before);
});
