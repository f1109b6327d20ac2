import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { latenessOf } from '../../../core/pipeline/alerts/findings';
import { alertBody, alertLines } from '../../../core/pipeline/alerts/message';
import type { RunRecord } from '../../../core/run/record';
import type { JsonObject } from '../../../core/syntax/json';
import { logFileOf, runsOf } from '../../../runner/history/history';
import { newRecord } from '../../../runner/history/recording';
import { Alerter } from '../../../runner/pipelines/alerter';
import { sqlStep } from '../../support/notebooks';
import { failing, scriptedPipeline, wrote, type Scripted } from '../../support/scripted-pipeline';
import { startWebhook } from '../../support/webhook';

const STEPS = [sqlStep('orders', 'SELECT 1'), sqlStep('totals', 'SELECT * FROM orders')];
const FAILS: Scripted = () => [failing("The value 'ada@example.com' cannot be cast.", 'CAST_INVALID_INPUT')];
const SUCCEEDS: Scripted = () => [];

function alerting(url: string | undefined, on?: string[], more: JsonObject = {}) {
  const pipeline = scriptedPipeline({ name: 'sales', alerts: { webhook: '${env:HOOK}', on }, steps: STEPS, ...more });
  const secrets: Record<string, string> = url === undefined ? {} : { HOOK: url };
  const run: typeof pipeline.run = (scripted, request) => pipeline.run(scripted, { alerts: true, secrets, ...request });
  return { ...pipeline, run };
}

test('a failure is posted once, with its step and its kind but not its message', async (context) => {
  const { url, posts } = await startWebhook(context);
  const { run, file } = alerting(url);
  await run(SUCCEEDS);
  await run(FAILS, { alerts: false });
  const { id, alerts } = await run(FAILS);
  const text = `The pipeline sales failed.
Step orders failed (CAST_INVALID_INPUT).
1 later step did not run.
For the details: jobgraph runs ${id}`;
  expect(posts).toMatchObject([{ text }]);
  expect(alerts).toEqual([{ kinds: ['failed'], text, fault: null }]);
  expect((await runsOf(file)).find((stored) => stored.id === id)?.alerts).toEqual(alerts);
});

test('a run that lint refuses is posted, and a retry with nothing to retry is not', async (context) => {
  const { url, posts } = await startWebhook(context);
  await alerting(url).run(SUCCEEDS, { retry: true });
  await alerting(url, ['Failed'], { steps: [sqlStep('t', 'SELECT )')] }).run(SUCCEEDS);
  expect(posts).toMatchObject([{ text: expect.stringMatching(/refused .*\(lint found an error; sql-syntax on line/) }]);
});

test.for<[(url: string) => string | undefined, number, RegExp]>([
  [(url) => url, 500, /status 500/],
  [(url) => url, 302, /status 302/],
  [() => undefined, 200, /HOOK} has no value/],
  [(url) => url.replace('http://', ''), 200, /not a web address/],
  [(url) => url.replace('//', '//me:s3cr3t@'), 200, /user name or a password/],
  [(url) => url.replace('http:', 'https:'), 200, /could not be reached/],
])('a webhook that fails changes no outcome, and is reported (%#)', async ([address, status, fault], context) => {
  const { run } = alerting(address((await startWebhook(context, status)).url), ['late'], {
    schedule: { cron: '0 3 * * *' },
  });
  const record = await run(SUCCEEDS, { dueAt: new Date(0) });
  expect(record).toMatchObject({
    status: 'succeeded',
    warning: null,
    alerts: [{ fault: expect.stringMatching(fault) }],
  });
  expect(readFileSync(logFileOf(record).replace(/log$/, 'json'), 'utf8')).not.toContain('s3cr3t');
});

test('wrong alerts keep no pipeline from running', async () => {
  const { run } = alerting(undefined, undefined, { alerts: { webhook: 'nowhere', on: ['always'] } });
  expect((await run(SUCCEEDS)).status).toBe('succeeded');
});

test('a volume is unusual far outside the range of three or more whole runs', async (context) => {
  const { url, posts } = await startWebhook(context);
  const { run } = alerting(url, ['volume'], { steps: STEPS.slice(0, 1) });
  for (const rows of [1000, 200, 900]) await run(() => [wrote('orders', rows)]);
  await run(() => [wrote('orders', 1)], { period: { from: '2026-01-01', to: '2026-01-01' } });
  await run(FAILS);
  for (const rows of [100, 2000]) await run(() => [wrote('orders', rows)]);
  expect(posts).toEqual([]);
  await run(() => [wrote('orders', 4001)]);
  const skipped = await run(() => [{ type: 'finished', status: 'skipped', seconds: 1 }]);
  expect(skipped.status).toBe('succeeded');
  expect(posts.map(({ text }) => text?.split('\n')[1])).toEqual([
    'Step orders wrote 4,001 rows to silver.orders; its last 5 runs wrote 100 to 2,000 rows.',
    'Step orders wrote 0 rows to silver.orders; its last 6 runs wrote 100 to 4,001 rows.',
  ]);
});

test.each<[string | undefined, number[], number | undefined]>([
  ['0 3 * * *', [20, 30, 400], 60],
  ['0 3 * * *', [20, 30], 24 * 60],
  ['0 * * * *', [50, 50, 50], 60],
  ['* * * * *', [1, 1, 1], 10],
  [undefined, [20, 30, 40], 60],
  [undefined, [], undefined],
])('on the schedule %s, after runs of %j minutes, a run is late after %s', (cron, minutes, allowed) => {
  const due = new Date('2026-01-01T03:00Z');
  const history = minutes.map((each) => ({ status: 'succeeded', params: {}, seconds: each * 60 }) as RunRecord);
  const lateness = latenessOf(due, cron === undefined ? undefined : { cron, timezone: 'UTC' }, history);
  expect(lateness && (lateness.deadline - due.getTime()) / 60_000).toBe(allowed);
});

test('a run is told to be late while it is still going', async (context) => {
  const { url, posts } = await startWebhook(context);
  const { file, folder } = alerting(url, ['late'], { schedule: { cron: '* * * * *' } });
  const dueAt = new Date(Date.now() - 600_000 + 100);
  const alerter = await Alerter.watching(file, { file, alerts: true, dueAt, secrets: { HOOK: url } });
  await expect.poll(() => posts, { timeout: 30_000 }).toMatchObject([{ text: expect.stringContaining('is not over') }]);
  const record = newRecord({ kind: 'pipeline', file: `${folder}/p`, name: '', cluster: '', params: {} });
  expect((await alerter?.ended({ ...record, status: 'succeeded' }, false))?.alerts).toMatchObject([
    { kinds: ['late'] },
  ]);
});

test('names stay text, in a message of bounded size', () => {
  const name = '<!channel> [pay](https://example.com) & *now*\nSecond line';
  const lines = alertLines(name, 'failed', Array<string>(500).fill('x'.repeat(5_000)), undefined);
  const [slack, teams] = ['https://hooks.slack.com/a', 'https://a.b.logic.azure.com/c'].map((url) =>
    alertBody(lines, new URL(url), undefined),
  );
  expect(slack).toMatchObject({
    mrkdwn: false,
    text: expect.stringMatching(/^The pipeline &lt;!channel&gt; .*&amp; .*failed/),
  });
  expect(String(slack?.text).length).toBeLessThan(4_000);
  const body = lines.map((text) => ({ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text }] }));
  expect(teams).toMatchObject({ type: 'message', attachments: [{ content: { type: 'AdaptiveCard', body } }] });
  expect(alertBody(lines, new URL('https://example.com'), 'teams')).toEqual(teams);
});
