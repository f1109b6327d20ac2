import type { Unfinished } from '../core/run/failure';
import type { JobRequest } from '../runner/jobs/prepare';
import type { Runner } from '../runner/runner';
import type { Observer } from '../runner/system/observer';
import { readParamsFile, type JobOptions } from './job-options';
import { describeFailure } from './print-run';
import { showProgress } from './terminal';
import { EXIT_CANCELLED, withRunner } from './with-runner';

/** Carries out a command that looks at a job's rows, and prints what it found or why it failed. */
export async function inspectWith<Found extends { status: 'succeeded' }>(
  file: string,
  { cluster, force, param: paramTexts, params, verbose }: JobOptions,
  inspect: (runner: Runner, request: JobRequest, observer: Observer) => Promise<Found | Unfinished>,
  asText: (found: Found) => string,
): Promise<void> {
  const request = { file, cluster, force, paramTexts, params: await readParamsFile(params) };
  await withRunner({ local: { connectors: [] } }, async (runner, signal) => {
    const outcome = await inspect(runner, request, { signal, onUpdate: (update) => showProgress(update, verbose) });
    if (outcome.status === 'succeeded') return console.log(asText(outcome));
    if (outcome.status === 'failed') console.error(describeFailure(file, outcome.error));
    process.exitCode = outcome.status === 'failed' ? 1 : EXIT_CANCELLED;
  });
}
