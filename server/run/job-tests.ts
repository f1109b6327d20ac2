import { jobFileOf } from '../../core/job-tests/test-file';
import { draftTest } from '../../runner/job-tests/draft-test';
import { runJobTests } from '../../runner/job-tests/run-tests';
import type { Runner } from '../../runner/runner';
import type { ServerContext } from '../documents/context';
import { fileOf } from './jobs';
import type { SparkGate } from './spark-gate';

export function serveJobTests(context: ServerContext, gate: SparkGate, runner: Runner): void {
  gate.serve('jobgraph/runTests', async ({ uri, text, only }, observer) => {
    const jobText = await context.textOf(jobFileOf(uri)).catch(() => undefined);
    return runJobTests(runner, { file: fileOf(uri), text, jobText, only }, observer);
  });
  gate.serve('jobgraph/draftTest', async ({ uri, ...request }, observer) =>
    draftTest(runner, { ...request, file: fileOf(uri), text: await context.textOf(uri) }, observer),
  );
}
