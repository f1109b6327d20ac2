import { expect } from 'vitest';
import { markFingerprint } from '../../core/analysis/sources/seen-marks';
import { marksNotice, previewNodeNotice, previewRequest, setupNotice } from '../../core/protocol/run-canvas';
import type { Mark } from '../../core/run/load-state';
import { profileColumns } from '../../core/run/profile';
import { openForms, ORDERS } from '../support/inspector';
import { eventually, test } from '../support/page';

const { id, type, ...SOURCE } = ORDERS;

test('“Only new…” offers what the format has, shows the state on the card, and can be turned off', async ({
  editor,
}) => {
  const forms = await openForms(editor, [
    { id: 'lake', type: 'destination', format: 'delta', path: 'lake', mode: 'append' },
  ]);
  const by = forms.select('Only new…: What is new');
  const card = forms.canvas.node(id);
  await forms.show(id);
  expect(await by.locator('option').allInnerTexts()).toEqual(['not set', 'Files', 'Rows, by a column']);
  await by.selectOption({ label: 'Rows, by a column' });
  await forms.type('Only new…: Column', 'cust');
  await forms.suggestion('customer_id').click();
  await forms.expectFields(id, { ...SOURCE, incremental: { by: 'column', column: 'customer_id' } });

  const mark: Mark = {
    type: 'mark',
    node: id,
    destination: 'lake',
    by: 'column',
    text: 'customer_id 7',
    loadedAt: null,
    path: '',
    isDoubtful: false,
  };
  const seen = { mark, cluster: 'local', fingerprint: markFingerprint(await forms.canvas.job(), mark), since: '' };
  const clusters = { defaultName: 'local', all: [] };
  editor.jobs.active?.notify(setupNotice, {
    trusted: true,
    clusters,
    cluster: 'local',
    entered: {},
    secretParams: [],
    previewRows: 10,
  });
  editor.jobs.active?.notify(marksNotice, {
    marks: [{ ...seen, cluster: 'prod', mark: { ...mark, text: 'customer_id 9' } }, seen],
  });
  await card.getByText('customer_id 7').waitFor();

  await by.selectOption({ label: 'not set' });
  await forms.expectFields(id, SOURCE);
  await eventually(() => card.getByText('customer_id 7').count()).toBe(0);
});

test('a preview with nothing new shows the whole source, and the empty batch only when asked to', async ({
  editor,
}) => {
  const { canvas } = await openForms(editor, []);
  editor.jobs.handle(previewRequest, ({ node, whole }) => {
    const table = { columns: [{ name: 'city', type: 'string' }], rows: whole ? [['Faro']] : [] };
    const increments = [{ node, batch: whole ? null : { text: '0 new files', isEmpty: true } }];
    const facts = { truncated: false, sampled: [], warnings: [], seconds: 0, profile: profileColumns(table) };
    return { outcome: { status: 'succeeded', preview: { node, ...table, ...facts, increments } } as const };
  });
  editor.jobs.active?.notify(previewNodeNotice, { node: id });
  await canvas.panel.getByRole('gridcell', { name: 'Faro', exact: true }).waitFor();
  await canvas.panel.getByRole('button', { name: 'Show the Next Batch' }).click();
  await canvas.panel.getByText('Nothing is new').waitFor();
});
