import { expect } from 'vitest';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import { readJob } from '../../core/model/job';
import { chooseScopeRequest, runPipelineRequest } from '../../core/protocol/pipeline-editor';
import { runStateNotice, setupNotice, type RunSetup } from '../../core/protocol/run-canvas';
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
