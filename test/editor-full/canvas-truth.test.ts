import fc from 'fast-check';
import { expect } from 'vitest';
import { JOINED_JOB, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';
import { openForms } from '../support/inspector';
import { gestures } from '../support/random-gestures';

test('edits, undos, redos and pauses end with the disk equal to the canvas', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'saved.job.json', JOINED_JOB);
  const keys = { type: '0', undo: 'ControlOrMeta+z', redo: 'ControlOrMeta+Shift+z', save: 'ControlOrMeta+s' };
  const expectSaved = async (): Promise<void> => {
    await eventually(async () => ({
      isOnDisk: (await editor.read(canvas.file)) === (await canvas.text()),
      isShown: (await canvas.field('Condition').innerText()) === (await canvas.values('big'))?.condition,
      dirtyTabs: await editor.page.locator('.tab.dirty').count(),
      saysSaved: await editor.statusBar.getByText(/^\s*Saved$/).count(),
    })).toEqual({ isOnDisk: true, isShown: true, dirtyTabs: 0, saysSaved: 1 });
  };
  await canvas.select('big');

  // The second undo comes at about the time when the first is being saved.
  for (const pause of [400, 420, 440]) {
    for (const action of ['Mute', 'Unmute']) await canvas.action(action).click();
    await expectSaved();
    await canvas.press(keys.undo);
    await editor.page.waitForTimeout(pause);
    await canvas.press(keys.undo);
    await eventually(async () => (await canvas.values('big'))?.muted).toBeUndefined();
    await expectSaved();
  }

  const [steps = []] = fc.sample(gestures(16), { seed: 14, numRuns: 1 });
  for (const { gesture, pause } of steps) {
    if (gesture === 'mute') await canvas.surface.getByRole('button', { name: /^(Mute|Unmute)$/ }).click();
    else await canvas.field('Condition').press(keys[gesture]);
    await editor.page.waitForTimeout(pause);
  }
  await expectSaved();
});

test('the forms change only what is asked, and a quarantine follows its rule into a preview', async ({ editor }) => {
  await editor.write({ 'jobgraph.json': clustersFile() });
  const merge = { format: 'delta', path: 'out', mode: 'merge', merge_keys: ['id'] };
  const { canvas, show, type, box, button, select, suggestion, keyboard, inspector, expectFields } = await openForms(
    editor,
    [
      { id: 'paid_only', type: 'filter', condition: 'qty > {least}' },
      { id: 'few', type: 'rule', input: 'paid_only', rule: 'range', column: 'qty', max: 9 },
      { id: 'near', type: 'join', input: 'few', with: 'orders', on: 'l.id < r.id', how: 'left_semi' },
      { id: 'typed', type: 'validate_schema', input: 'near', rules: [{ field: 'qty', type: 'number' }] },
      { id: 'out', type: 'destination', input: 'typed', ...merge },
      {
        id: 'bad',
        type: 'quarantine_invalid',
        input: undefined,
        format: 'json',
        path: 'bad',
        rules: ['range(qty,*,9)'],
      },
    ],
    { params: { least: { default: 0 } } },
  );
  await show('few');
  await type('Highest', '1');
  await eventually(async () => (await canvas.values('bad'))?.rules).toEqual(['range(qty,*,1)']);
  await editor.command('jobgraph.previewNode', editor.uri(canvas.file), 'bad');

  await show('near');
  await button('Columns').first().click();
  await inspector.getByText('the file keeps: l.id < r.id').waitFor();
  await editor.screenshot('switched form');

  await show('typed');
  await type('Rules 1: Lowest', '.5');
  await expectFields('typed', { rules: [{ field: 'qty', type: 'number', min_value: 0.5 }] });
  await editor.screenshot('labelled row');

  await show('out');
  await box('Add to Partition by').click();
  await suggestion('id').waitFor();
  await keyboard.press('Tab');
  await select('Mode').selectOption('append');
  await expectFields('out', { format: 'delta', path: 'out', mode: 'append' });

  await show('paid_only');
  await type('Id', 'orders');
  await inspector.getByText('Another node has the id').waitFor();
  await canvas.openSettings();
  await type('Parameters: name 1', 'lowest');
  await expectFields('paid_only', { condition: 'qty > {lowest}' });
  expect((await canvas.values('near'))?.on).toBe('l.id < r.id');

  await canvas.panel
    .getByRole('grid', { name: 'Rows of bad' })
    .getByRole('gridcell', { name: 'paid', exact: true })
    .waitFor(SPARK);
  await canvas.clickBackground();
  await canvas.paletteItem('Range').dblclick();
  await canvas.pressToFocus('Enter', box('Column'));
  await keyboard.type('amount');
  await select('Rule').selectOption('Pattern');
  await expectFields('range', { rule: 'regex', column: 'amount' });
  expect(await canvas.wiring()).toEqual(expect.arrayContaining(['few>range', 'range+orders>near']));
  await editor.screenshot('quarantine preview');
});

test('a cut node keeps its comments and its data, two sources join, and a hint is turned off', async ({ editor }) => {
  await editor.write({ 'jobgraph.json': clustersFile(), 'a/rows.csv': 'id\n1\n' });
  const first = await openCanvas(
    editor,
    'a/one.job.json',
    `{
  "nodes": [
    // As it arrives
    { "id": "rows", "type": "source", "format": "csv", "path": "rows.csv" }, // nightly
    { "id": "memo", "type": "note", "text": "One" },
    { "id": "memo", "type": "note", "text": "Two" }
  ]
}`,
  );
  await editor.command('jobgraph.reveal', editor.uri(first.file), 'memo');
  await eventually(() => first.focused()).toBe('memo');
  await first.press('Delete');
  await eventually(async () => (await first.values('memo'))?.text).toBe('Two');
  await first.select('rows');
  await first.press('ControlOrMeta+x');
  await eventually(() => first.text()).not.toMatch(/rows|arrives|nightly/);

  const source = { id: 'main', type: 'source', format: 'csv', path: '../a/rows.csv' };
  const out = { id: 'out', type: 'destination', input: 'main', format: 'json', path: 'out' };
  const second = await openCanvas(editor, 'b/two.job.json', { nodes: [source, out] });
  const issues = await second.openPanel('Issues');
  const turnOff = issues.getByRole('button', { name: 'Turn off no-validations in this file' });
  await turnOff.waitFor();
  await editor.screenshot('turning off');
  await turnOff.click();
  await issues.getByText('No issues.').waitFor();
  await second.clickBackground();
  await second.press('ControlOrMeta+v');
  await eventually(() => second.text()).toMatch(/As it arrives\s+\{ "id": "rows".*"..\/a\/rows.csv" \} \/\/ nightly/);
  await second.paletteItem('Join').click();
  await eventually(() => second.wiring()).toEqual(expect.arrayContaining(['main+rows>join', 'join>out']));

  await second.paletteItem('Debug').click();
  await editor.quickFix(/debug/i, 'Turn off debug-node in the project');
  await eventually(() => editor.read('jobgraph.json')).toContain('"debug-node"');
});

test('jobgraph.json says what a profile for Kubernetes lacks', async ({ editor }) => {
  await editor.write({
    'k/jobgraph.json': { clusters: { prod: { type: 'submit', master: 'k8s://https://127.0.0.1:1' } } },
  });
  await editor.open('k/jobgraph.json', 'text');
  expect(await (await editor.problem(/container\.image/)).innerText()).toContain(
    'Add spark.kubernetes.container.image',
  );
});
