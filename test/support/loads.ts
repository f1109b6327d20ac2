/** Runs a job with incremental sources in the ways that are no ordinary run. */
import { compileToPySpark, type CompileOptions } from '../../core/codegen/compile';
import { stateOptions } from '../../core/codegen/loads';
import type { Script } from '../../core/codegen/script';
import { parseJob } from '../../core/model/job';
import type { StateEdit } from '../../core/run/load-state';
import { runScript, type TestOptions, type TestResult } from './spark';

const parsed = (job: object) => parseJob(JSON.stringify(job)).job;

export const scriptOf = (job: object, options?: CompileOptions): Script => compileToPySpark(parsed(job), options);

export function fullRefresh(folder: string, job: object, options: TestOptions = {}): Promise<TestResult> {
  return runScript(scriptOf(job), { ...options, folder, args: ['--full-refresh'] });
}

export function editState(
  folder: string,
  job: object,
  edit?: StateEdit,
  options: TestOptions = {},
): Promise<TestResult> {
  return runScript(scriptOf(job, stateOptions(parsed(job), edit)), { ...options, folder });
}

/** A run's status, with the rows that each commit wrote or else the error. */
export function loaded({ status, error, written }: TestResult): string {
  return error
    ? `${status}: ${error.message}`
    : [status, ...written.map(({ node, rows }) => `${node} ${rows}`)].join(', ');
}
