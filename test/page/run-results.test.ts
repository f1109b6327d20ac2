import { expect } from 'vitest';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import { readJob } from '../../core/model/job';
import { chooseScopeRequest, runPipelineRequest } from '../../core/protocol/pipeline-editor';
import {
  previewNodeNotice,
  previewRequest,
  runStateNotice,
  setupNotice,
  type RunSetup,
} from '../../core/protocol/run-canvas';
import type { RunRecord } from '../../core/run/record';
import { newRecord } from '../../runner/history/recording';
import { openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/page';
import { openPipeline } from '../support/pipeline-editor';

const SETUP: RunSetup = {
  trusted: true,
  clusters: { defaultName: 'local', all: [] },
  cluster: 'local',
  entered: {},
  secretParams: [],
  previewRows: 10,
};
const BEGUN = newRecord({ kind: 'run', file: '/a.job.json', name: 'a', cluster: 'local', params: {} });
const showing = (record: RunRecord) => ({ busy: false, shown: { record, activity: '', log: [] } });

test('a past run tells its whole time and its defaults, and vouches for no rule that was edited since', async ({
  editor,
}) => {
  const rule = { id: 'has_id', type: 'rule', input: 'rows', rule: 'not_null', columns: ['id'] };
  const jobWith = (node: object) => ({
    version: 1,
    nodes: [{ id: 'rows', type: 'source', format: 'json', path: 'in' }, node],
  });
  const canvas = await openCanvas(editor, 'a.job.json', jobWith(rule));
  const passed = {
    code: '',
    rule: '',
    target: '',
    severity: 'pass',
    passed: true,
    failedCount: 0,
    message: '',
  } as const;
  const record: RunRecord = {
    ...BEGUN,
    status: 'succeeded',
    seconds: 248,
    elapsed: 375,
    defaults: { day: 'mon' },
    rules: [{ type: 'rule', node: 'has_id', ...passed }],
    fingerprints: [...fingerprints(readJob(JSON.parse(await canvas.text())))],
  };
  editor.jobs.active?.notify(setupNotice, SETUP);
  editor.jobs.active?.notify(runStateNotice, showing(record));
  const panel = await canvas.openPanel('Run');
  await panel.getByText('6 min 15 s (4 min 8 s of work) · local · day = mon').waitFor();
  await canvas.node('has_id').getByText('Passed').waitFor();

  await editor.write({ 'a.job.json': jobWith({ ...rule, columns: ['name'] }) });
  await panel.getByRole('row', { name: /Edited has_id/ }).waitFor();
  expect(await editor.webview.getByText('Passed').count()).toBe(0);
});

test('an unfinished run leads to Retry, and the host hears of the layer that is chosen', async ({ editor }) => {
  const asked: object[] = [];
  for (const request of [runPipelineRequest, chooseScopeRequest])
    editor.pipelines.handle(request, (params) => void asked.push(params));
  const { page, button } = await openPipeline(editor, { steps: [] });
  const record: RunRecord = { ...BEGUN, kind: 'pipeline', status: 'interrupted' };
  editor.pipelines.active?.notify(setupNotice, SETUP);
  editor.pipelines.active?.notify(runStateNotice, { ...showing(record), unfinished: record });
  await editor.webview.getByText(/The run of .* was interrupted/).waitFor();
  await button('Retry…').click();
  await focusArrives(button('Retry'));
  await page.press('Enter');
  await page.panel.getByLabel('Layers to run').selectOption('gold');
  await eventually(() => asked).toEqual([{ retry: true }, { layer: 'gold' }]);
  expect(await editor.accessibilityViolations()).toEqual([]);
});

test('a preview’s error sets the value that it advises, and previews again', async ({ editor }) => {
  const source = { id: 'rows', type: 'source', format: 'csv', path: 'in.csv' };
  const canvas = await openCanvas(editor, 'a.job.json', { version: 1, nodes: [source] });
  const messages = ['If line 3 is the header, set skip_rows to 2.', 'Set the option skipTotals: true leaves it out.'];
  editor.jobs.handle(previewRequest, () => ({
    outcome: {
      status: 'failed',
      error: { kind: 'job', message: messages.shift() ?? 'No more.', location: { node: 'rows', path: [] } },
    } as const,
  }));
  editor.jobs.active?.notify(previewNodeNotice, { node: 'rows' });
  await canvas.panel.getByRole('button', { name: 'Skip 2 Lines' }).click();
  await canvas.panel.getByRole('button', { name: 'Read as Data' }).click();
  await canvas.panel.getByText('No more.').waitFor();
  await eventually(() => canvas.values('rows')).toEqual({ ...source, skip_rows: 2, options: { skipTotals: false } });
});

test('a check’s card counts the rows that it set aside, whatever rules they broke', async ({ editor }) => {
  const rules = ['id', 'name'].map((column) => ({ rule: 'not_null', columns: [column] }));
  const source = { id: 'rows', type: 'source', format: 'json', path: 'in' };
  const job = { version: 1, nodes: [source, { id: 'ok', type: 'check', input: 'rows', rules }] };
  const canvas = await openCanvas(editor, 'a.job.json', job);
  const broken = { type: 'rule', node: 'ok', rule: '', target: '', severity: 'warn', message: '' } as const;
  const record: RunRecord = {
    ...BEGUN,
    status: 'succeeded',
    rules: ['id', 'name'].map((code) => ({ ...broken, code, passed: false, failedCount: 2 })),
    ports: [{ type: 'port', node: 'ok', port: 'invalid', rows: 3 }],
    fingerprints: [...fingerprints(readJob(job))],
  };
  editor.jobs.active?.notify(runStateNotice, showing(record));
  await canvas.node('ok').getByText('3 rows set aside').waitFor();
});
