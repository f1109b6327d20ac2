/** A pipeline's runs and retries through the real planner and runner, on a cluster that only reports. */
import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addedTo } from '../../core/pipeline/retry/journal';
import { EVENT_PREFIX, type RunEvent } from '../../core/run/events';
import { paramsOf, timeText } from '../../core/run/wording';
import type { JsonObject } from '../../core/syntax/json';
import { Lease } from '../../runner/clusters/lease';
import { Secrets } from '../../runner/config/secrets';
import { withDefaults } from '../../runner/config/settings';
import type { Execution } from '../../runner/execution/execution';
import { listRuns } from '../../runner/history/history';
import { findUnfinishedRun } from '../../runner/history/unfinished';
import { runPipeline, type PipelineRequest } from '../../runner/pipelines/run-pipeline';
import { SHUTDOWN } from '../../runner/system/shutdown';
import { sqlStep } from '../support/notebooks';
import { scratchFolder, writeFiles } from '../support/scratch';

const raw = sqlStep('raw', 'SELECT {day} AS day', { layer: 'bronze', load: 'append' });
const clean = (condition: string, more: JsonObject = {}) =>
  sqlStep('clean', `SELECT * FROM bronze.raw WHERE ${condition}`, more);
const total = sqlStep('total', 'SELECT count(*) AS n FROM silver.clean', { layer: 'gold' });
const PARAMS = { day: { default: 'mon' }, zone: { default: 'north' }, db_password: { default: '' } };

/** A step fails if its script or its parameters hold the word `broken`, is stopped at `shutdown`, and has nothing new at `idle`. */
function project(folder = scratchFolder(), name = 'p.pipeline.json') {
  const file = `${folder}/${name}`;
  async function run(steps: JsonObject[] | undefined, request: Partial<PipelineRequest> = {}) {
    if (steps) writeFiles(folder, { [name]: { version: 1, warehouse: 'lake', params: PARAMS, steps } });
    const ran: string[] = [];
    const stop = new AbortController();
    const execute = async ({ script: { text }, params, args, onLine }: Execution) => {
      const emit = (event: RunEvent): void => onLine(EVENT_PREFIX + JSON.stringify(event));
      const node = /DeltaTarget\(\s*['"](\w+)/.exec(text)?.[1] ?? '';
      const fails = text.includes('broken') || (text.includes('WHERE zone') && params.zone === 'broken');
      ran.push(node);
      emit({ type: 'started', sparkVersion: '4' });
      if (text.includes('shutdown')) return (stop.abort(SHUTDOWN), { cancelled: true });
      if (text.includes('idle')) return (emit({ type: 'finished', status: 'skipped', seconds: 1 }), {});
      if (args.includes('--full-refresh')) ran.push('(refreshed)');
      if (!fails) emit({ type: 'written', node, path: node, mode: '', rows: 1 });
      emit({
        type: 'finished',
        status: fails ? 'failed' : 'succeeded',
        seconds: 1,
        error: fails ? { message: '' } : null,
      });
      return {};
    };
    const record = await runPipeline(
      (cluster) => new Lease(cluster, new Secrets(), withDefaults({}), { execute, close: async () => {} }, undefined),
      { file, ...request },
      { signal: stop.signal },
    );
    return { ...record, ran: ran.join(' ') };
  }
  return { folder, file, run, retry: (steps?: JsonObject[], more = {}) => run(steps, { retry: true, ...more }) };
}

test('a retry runs a step that was mended under another id, and one that was added as the mend', async () => {
  const { run, retry } = project();
  const failed = await run([raw, clean('broken'), total]);
  const zones = sqlStep('zones', 'SELECT 1 AS zone', { layer: 'bronze' });
  const retried = await retry([{ ...raw, id: 'ingest' }, zones, clean('true', { id: 'tidy' }), total]);
  expect(retried).toMatchObject({ id: failed.id, status: 'succeeded', ran: 'zones tidy total' });
  expect(retried.steps.map(({ id, written }) => `${id} ${written.length}`)).toEqual([
    'ingest 1',
    'zones 1',
    'tidy 1',
    'total 1',
  ]);
});

test('a retry takes a corrected parameter, or its default again, and keeps those that it is not given', async () => {
  const { run, retry } = project();
  await run([raw, clean('zone = {zone}'), total], { paramTexts: { day: 'tue', zone: 'broken' } });
  expect(await retry(undefined)).toMatchObject({ status: 'failed', ran: 'clean' });
  const retried = await retry(undefined, { restated: ['zone'] });
  expect(retried).toMatchObject({ status: 'succeeded', ran: 'clean total' });
  expect(paramsOf(retried)).toEqual({ day: 'tue', zone: 'north', db_password: '***' });
});

test('a retry is refused, and leaves no record, where rows were appended with another value', async () => {
  const { folder, run, retry } = project();
  const first = { ...raw, query: 'SELECT {day} AS day, length({db_password}) > 0 AS signed' };
  await run([first, clean('broken'), total], { paramTexts: { db_password: 'wrong one' } });
  const refused = await retry([first, clean('true'), total], { paramTexts: { day: 'tue' } });
  expect(refused.error?.message).toMatch(/raw has written to bronze.raw, and its parameter day was then mon\./);
  expect(await retry(undefined, { paramTexts: { db_password: 'right one' } })).toMatchObject({ ran: 'clean total' });
  expect((await retry(undefined)).error?.message).toContain('nothing to retry');
  const records = await listRuns(folder);
  expect(records.map(({ status }) => status)).toEqual(['succeeded']);
  expect(JSON.stringify(records)).not.toMatch(/wrong one|right one/);
});

test('a run stays to be retried after a run of one layer, whose steps it does not repeat', async () => {
  const { file, run, retry } = project();
  const failed = await run([raw, clean('broken', { load: 'append' }), total]);
  await run(undefined, { layer: 'bronze' });
  await run([raw, clean('true', { load: 'append' }), total], { layer: 'silver' });
  expect((await findUnfinishedRun(file))?.id).toBe(failed.id);
  expect(await retry(undefined)).toMatchObject({ id: failed.id, status: 'succeeded', ran: 'total' });
  expect(await findUnfinishedRun(file)).toBeUndefined();
});

test('a retry of one layer stays in it, and says which table a removed step has left behind', async () => {
  const { run, retry } = project();
  await run([raw, sqlStep('typo', 'SELECT 1'), clean('broken'), total], { layer: 'silver' });
  expect(await retry([raw, clean('true'), total])).toMatchObject({
    ran: 'clean',
    reason: 'What an earlier attempt wrote to silver.typo is still there.',
  });
});

test('a step waits for a failed one that reads its table as the last run left it', async () => {
  const reader = sqlStep('news', 'SELECT broken FROM gold.seen');
  expect((await project().run([reader, sqlStep('seen', 'SELECT 1', { layer: 'gold' })])).ran).toBe('news');
});

test('a run that ends with its window was interrupted, not cancelled, and is left to retry', async () => {
  const { file, run, retry } = project();
  const { steps } = await run([raw, clean('shutdown'), total]);
  expect(steps.map(({ status }) => status)).toEqual(['succeeded', 'interrupted', 'skipped']);
  expect((await findUnfinishedRun(file))?.status).toBe('interrupted');
  expect((await retry([raw, clean('true'), total])).ran).toBe('clean total');
});

test('a run that release 0.1 left unfinished is retried', async () => {
  const folder = scratchFolder({ 'jobgraph.json': {} });
  cpSync('test/released/0.1.0/sales', `${folder}/sales`, { recursive: true });
  const stored = JSON.parse(readFileSync('test/released/0.1.0/runs/20261231-193407565-e2e7.json', 'utf8'));
  Object.assign(stored.steps[2], { status: 'failed', written: [] });
  writeFiles(folder, { [`.jobgraph/runs/${stored.id}.json`]: { ...stored, status: 'failed' } });
  const { retry } = project(folder, 'sales/sales.pipeline.json');
  expect(await retry()).toMatchObject({ id: stored.id, status: 'succeeded', ran: 'revenue' });
});

test('a run’s time is by the clock, with its cluster’s start', () => {
  expect([{ seconds: 248, elapsed: 375 }, { seconds: 3, elapsed: 3.4 }, { seconds: 3 }].map(timeText)).toEqual([
    '6 min 15 s (4 min 8 s of work)',
    '3.4 s',
    '3.0 s',
  ]);
});

/** A job step that appends what is new in a source to the table `LAYER.ID`. */
function loading(folder: string, id: string, layer: string, source: JsonObject): JsonObject {
  const nodes = [
    { id: 'in', type: 'source', format: 'json', incremental: { by: 'file' }, ...source },
    { id, type: 'destination', input: 'in', format: 'delta', path: `${layer}.${id}`, mode: 'append' },
  ];
  writeFiles(folder, { [`${id}.job.json`]: { version: 1, nodes } });
  return { id, layer, type: 'job', job: `${id}.job.json` };
}

const changesOf = (path: string): JsonObject => ({ format: 'delta', path, incremental: { by: 'version' } });

test('a retry leaves a loaded batch to its state, unless the step no longer has one', async () => {
  const { folder, run, retry } = project();
  const ingest = (source: JsonObject) => loading(folder, 'raw', 'bronze', { path: 'in', ...source });
  const failed = await run([ingest({}), clean('broken')]);
  expect(addedTo(failed.journal ?? [])).toEqual([]);
  const refused = await retry([ingest({ incremental: undefined }), clean('true')]);
  expect(refused.error?.message).toContain('raw has written to bronze.raw');
  expect(await retry([ingest({ options: { multiLine: true } }), clean('true')])).toMatchObject({
    status: 'succeeded',
    ran: 'raw clean',
    reason: 'What an earlier attempt wrote to bronze.raw is still there.',
  });
});

test('steps with nothing new stop no others, and are not repeated under a step that has appended', async () => {
  const { folder, run, retry } = project();
  const steps = (last: string) => [
    loading(folder, 'raw', 'bronze', { path: 'idle' }),
    loading(folder, 'clean', 'silver', { ...changesOf('bronze.raw'), comment: 'idle' }),
    { ...total, load: 'append' },
    sqlStep('other', `SELECT '${last}' AS word`, { layer: 'gold' }),
  ];
  const failed = await run(steps('broken'));
  expect(failed.steps.map(({ status }) => status)).toEqual(['skipped', 'skipped', 'succeeded', 'failed']);
  expect(await retry(steps('mended'))).toMatchObject({ status: 'succeeded', ran: 'other' });
});

test('a full refresh is of the incremental steps, stays one in its retry, and doubles no later layer', async () => {
  const { folder, run, retry } = project();
  const fullRefresh = true;
  const steps = (comment: string) => [
    loading(folder, 'raw', 'bronze', { path: 'in' }),
    loading(folder, 'clean', 'silver', { ...changesOf('bronze.raw'), comment }),
    total,
  ];
  expect(await run(steps('broken'), { fullRefresh })).toMatchObject({ ran: 'raw (refreshed) clean (refreshed)' });
  expect(await retry(steps('mended'))).toMatchObject({ fullRefresh, ran: 'clean (refreshed) total' });

  const refusalOf = async (request: Partial<PipelineRequest>) =>
    (await run(undefined, { fullRefresh, ...request })).error?.message;
  expect(await refusalOf({ layer: 'bronze' })).toContain('clean appends the changes of bronze.raw');
  expect(await refusalOf({ layer: 'gold' })).toContain('nothing to refresh');
  expect(await refusalOf({ retry: true })).toContain('only if its run was one');
});
