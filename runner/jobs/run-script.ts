import { jobSettingsOf } from '../../core/clusters/job-settings';
import type { Job, JobNode } from '../../core/model/job';
import { CompileError } from '../../core/codegen/compile-error';
import { locateError } from '../../core/codegen/locate-error';
import type { Script } from '../../core/codegen/script';
import { failureOf, type RunFailure } from '../../core/run/failure';
import { paramNamesOf } from '../../core/params/job-params';
import { NEW_RESULT, type RunResult } from '../../core/run/result';
import { secretParamsOf } from '../../core/params/secret-params';
import type { Lease, ScriptOptions } from '../clusters/lease';
import type { Observer } from '../system/observer';

export interface JobScript extends Omit<ScriptOptions, 'name' | 'jobSettings'> {
  job: Job;
  script: Script;
  /** Those that the script holds, where that is not all of the job's. */
  nodes?: readonly JobNode[];
  /** As typed. Those that the script does not know are left out. */
  paramTexts?: Record<string, string>;
}

/** Runs a compiled job with its secret parameters hidden, and finds the place in it that a failure blames. */
export async function runJobScript(
  lease: Lease,
  { job, script, folder, nodes, params = {}, paramTexts = {}, args = [] }: JobScript,
  observer: Observer,
): Promise<RunResult> {
  const isSecret = secretParamsOf(job);
  for (const values of [params, paramTexts]) lease.secrets.learnParams(values, isSecret);
  const known = paramNamesOf(job, nodes);
  const typed = Object.entries(paramTexts).flatMap(([name, text]) =>
    known.has(name) ? [`--param=${name}=${text}`] : [],
  );
  const name = job.appName || job.name || undefined;
  const jobSettings = jobSettingsOf(job, { ...params, ...paramTexts });
  const secretParams = Object.keys({ ...params, ...paramTexts }).filter((key) => known.has(key) && isSecret(key));
  // One that the script does not use need not travel with it.
  const used = Object.fromEntries(Object.entries(params).filter(([key]) => known.has(key) || !isSecret(key)));
  const options = { name, folder, params: used, secretParams, jobSettings, args: [...args, ...typed] };
  const result = await lease.run(script, options, observer);
  if (result.error?.kind !== 'job') return result;
  const location = locateError(job, result.error);
  return { ...result, error: { ...result.error, node: location?.node ?? result.error.node, location } };
}

export function failedResult(error: unknown): RunResult & { error: RunFailure } {
  const failure = failureOf(error);
  const location = error instanceof CompileError && error.node ? { node: error.node, path: [] } : undefined;
  const ofJob = error instanceof CompileError && { kind: 'job' as const, node: error.node, location };
  return { ...NEW_RESULT, status: 'failed', error: { ...failure, ...ofJob } };
}
