import { expect, test } from 'vitest';
import { parsePipeline } from '../../../core/pipeline/model/pipeline';
import { pauseAfter } from '../../../core/pipeline/retry/automatic-retry';
import type { RunEvent } from '../../../core/run/events';
import { NEW_RESULT, type RunResult } from '../../../core/run/result';
import { jsonDestination, jsonSource } from '../../support/jobs';
import { sqlStep } from '../../support/notebooks';
import { failing, scriptedPipeline, wrote } from '../../support/scripted-pipeline';

const AT_ONCE = { retries: 2, retry_delay: 0 };

function appendingToFiles() {
  const nodes = [jsonSource('in'), ...['a', 'b'].map((id) => jsonDestination(id, { input: 'in', mode: 'append' }))];
  const steps = [{ id: 'load', layer: 'bronze', type: 'job', job: 'a.job.json', ...AT_ONCE }];
  return scriptedPipeline({ steps }, { 'a.job.json': { version: 1, nodes } });
}

test('a step that keeps failing is tried as often as it allows, and then stops those that need it', async () => {
  let attempts = 0;
  const { run } = scriptedPipeline({ steps: [sqlStep('a', 'SELECT 1', AT_ONCE), sqlStep('b', 'SELECT * FROM a')] });
  const { status, steps } = await run(() => [failing(`Fault ${++attempts}.`)]);
  expect(status).toBe('failed');
  expect(steps).toMatchObject([{ attempts: 3, error: { message: 'Fault 3.' } }, { status: 'skipped' }]);
  expect((await run(() => [], { retry: true })).steps.map((step) => step.attempts)).toEqual([undefined, undefined]);
});

test('a later attempt leaves out what an earlier one appended', async () => {
  const { status, steps } = await appendingToFiles().run(({ script }) =>
    script.text.includes('written_before.update(["a"])') ? [wrote('b', 2)] : [wrote('a', 1), failing('Full.')],
  );
  expect(status).toBe('succeeded');
  expect(steps).toMatchObject([{ attempts: 2, reason: null, written: [{ node: 'a' }, { node: 'b' }] }]);
});

test('a lost attempt is repeated only where no row could be doubled', async () => {
  let attempts = 0;
  const lostOnce = () => (attempts++ % 2 === 0 ? 'lost' : []);
  const intoDelta = scriptedPipeline({ steps: [sqlStep('a', 'SELECT 1', { load: 'append', ...AT_ONCE })] });
  expect((await intoDelta.run(lostOnce)).status).toBe('succeeded');
  expect((await appendingToFiles().run(lostOnce)).error?.message).toMatch(/not tried again.* may have appended to "a"/);
  expect(attempts).toBe(3);
});

test('an append that failed half way is not repeated, by itself or when asked', async () => {
  const { run } = appendingToFiles();
  const halfWay = await run(() => [wrote('a', 1), { ...failing('Full.'), partlyWritten: 'b' } as RunEvent]);
  expect(halfWay.error?.message).toMatch(/not tried again.* may have appended to "b"/);
  expect((await run(() => [], { retry: true })).error?.message).toMatch(/may have appended to "b"/);
});

test('a cancellation ends the pause', async () => {
  const cancel = new AbortController();
  const { run } = scriptedPipeline({ steps: [sqlStep('a', 'SELECT 1', { retries: 1, retry_delay: 3600 })] });
  const record = await run(
    () => [failing('Busy.')],
    {},
    {
      signal: cancel.signal,
      onStep: ({ reason }) => reason?.startsWith('Trying again in 1 h') && cancel.abort(),
    },
  );
  expect(record).toMatchObject({ status: 'cancelled', steps: [{ status: 'failed', reason: null }] });
});

test('the pause doubles up to a limit, and there is none where another attempt cannot help', () => {
  const step = parsePipeline('{ "steps": [{ "retries": 8 }] }').pipeline.steps[0]!;
  const failed: RunResult = { ...NEW_RESULT, status: 'failed', error: { kind: 'job', message: '' } };
  expect([1, 2, 3, 8, 9].map((attempts) => pauseAfter(step, attempts, failed))).toEqual([10, 20, 40, 600, undefined]);
  expect(pauseAfter(step, 1, { ...failed, status: 'unknown' })).toBeUndefined();
  expect(pauseAfter(step, 1, { ...failed, error: { kind: 'secret', message: '' } })).toBeUndefined();
});

test('maintenance waits for the tables that it looks after, and no step waits for it', async () => {
  const maintain = (id: string, tables?: string[]) => ({ id, layer: 'silver', type: 'maintain', tables });
  const { run } = scriptedPipeline({
    steps: [
      sqlStep('a', 'SELECT 1'),
      maintain('own'),
      maintain('named', ['A']),
      maintain('other', ['bronze']),
      sqlStep('b', "SELECT * FROM IDENTIFIER('bronze.' || 'x')", { layer: 'gold' }),
    ],
  });
  const statuses = async (fault: string) =>
    (await run(({ script }) => (script.text.includes(fault) ? [failing('No.')] : []))).steps.map(
      ({ status }) => status,
    );
  expect(await statuses('SELECT 1')).toEqual(['failed', 'skipped', 'skipped', 'succeeded', 'skipped']);
  expect(await statuses('maintain_tables')).toEqual(['succeeded', 'failed', 'failed', 'failed', 'succeeded']);
});
