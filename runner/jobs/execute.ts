import { Graph } from '../../core/job/graph';
import { compileInWarehouse } from '../../core/pipeline/compile-step';
import { compileToPySpark } from '../../core/pyspark/compile';
import { CompileError } from '../../core/pyspark/compile-error';
import { locateError } from '../../core/pyspark/locate-error';
import type { Inspection, Script } from '../../core/pyspark/script';
import { failureOf, type RunFailure } from '../../core/run/failure';
import { secretParamsOf } from '../../core/run/param-fields';
import { NEW_RESULT, type RunResult } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import type { Watch } from '../watch';
import { paramNamesOf } from './job-params';
import type { PreparedJob } from './prepare';

/** Compiles a job, runs the script, and finds the place in the job that a failure blames. It never rejects. */
export async function executeJob(
  lease: Lease,
  { job, folder, home, params, paramTexts }: PreparedJob,
  { inspect, args = [] }: { inspect?: Inspection; args?: string[] },
  watch: Watch,
): Promise<RunResult> {
  let script: Script;
  try {
    const options = { folder, inspect };
    script = home
      ? compileInWarehouse(job, options, { ...home, params: { ...home.params, ...params, ...paramTexts } })
      : compileToPySpark(job, options);
  } catch (error) {
    return failedResult(error);
  }
  for (const values of [params, paramTexts]) lease.secrets.learnParams(values, secretParamsOf(job));
  const graph = new Graph(job.nodes);
  const compiled = inspect ? graph.upstreamOf(inspect.nodes.flatMap((id) => graph.node(id) ?? [])) : job.nodes;
  const known = paramNamesOf({ ...job, nodes: compiled });
  const typed = Object.entries(paramTexts).flatMap(([name, text]) =>
    known.has(name) ? [`--param=${name}=${text}`] : [],
  );
  const result = await lease.run(
    script,
    { name: job.appName || job.name || undefined, params, args: [...args, ...typed] },
    watch,
  );
  if (result.error?.kind !== 'job') return result;
  const location = locateError(job, script, result.error);
  return { ...result, error: { ...result.error, node: location?.node ?? result.error.node, location } };
}

export function failedResult(error: unknown): RunResult & { error: RunFailure } {
  const failure = failureOf(error);
  const location = error instanceof CompileError && error.node ? { node: error.node, path: [] } : undefined;
  const ofJob = error instanceof CompileError && { kind: 'job' as const, node: error.node, location };
  return { ...NEW_RESULT, status: 'failed', error: { ...failure, ...ofJob } };
}
