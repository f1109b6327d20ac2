import path from 'node:path';
import { asText } from '../../core/job/json';
import { compileStep } from '../../core/pipeline/compile-step';
import { locateError } from '../../core/pyspark/locate-error';
import { secretParamsOf } from '../../core/run/param-fields';
import { NEW_RESULT, type RunResult } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { failedResult } from '../jobs/execute';
import { paramNamesOf } from '../jobs/job-params';
import type { Watch } from '../watch';
import type { PlannedRun, PlannedStep } from './plan-run';

/** Compiles one step and runs its script. It never rejects. */
export async function runStep(
  lease: Lease,
  { step, params: given, paramTexts, earlier }: PlannedStep,
  { pipeline, period, file, runId }: PlannedRun & { file: string; runId: string },
  watch: Watch,
): Promise<RunResult> {
  const folder = path.dirname(file);
  const ownFile = asText(step.values.job ?? step.values.notebook);
  const stepFolder = ownFile ? path.dirname(path.resolve(folder, ownFile)) : folder;
  const params = { ...given, run_id: runId };
  try {
    const { job, script } = compileStep(step, { pipeline, folder, stepFolder, runId, period, params, earlier });
    // The earlier attempt had made every append of the job before it was lost.
    if (step.job && !job.nodes.some(({ type }) => type === 'destination'))
      return { ...NEW_RESULT, status: 'succeeded' };
    lease.secrets.learnFrom(step.job?.document.text ?? '', JSON.stringify(lease.cluster.profile));
    lease.secrets.learnParams(params, secretParamsOf(job));
    const known = paramNamesOf(job);
    // A notebook gets its parameters as they were typed.
    const typed = Object.entries(step.notebook ? {} : paramTexts).filter(([name]) => known.has(name));
    const args = typed.map(([name, text]) => `--param=${name}=${text}`);
    const result = await lease.run(script, { name: job.name || undefined, params, args }, watch);
    if (result.error?.kind !== 'job') return result;
    const location = step.job && locateError(job, script, result.error);
    return { ...result, error: { ...result.error, node: location?.node, location } };
  } catch (error) {
    return failedResult(error);
  }
}
