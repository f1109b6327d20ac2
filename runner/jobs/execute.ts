import { Graph } from '../../core/model/graph';
import { compileInWarehouse } from '../../core/pipeline/compile-step';
import { compileToPySpark } from '../../core/codegen/compile';
import type { Inspection } from '../../core/codegen/script';
import type { RunResult } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import type { Observer } from '../system/observer';
import type { PreparedJob } from './prepare';
import { failedResult, runJobScript } from './run-script';

/** Compiles a job and runs its script. It never rejects. */
export async function executeJob(
  lease: Lease,
  { job, folder, home, params, paramTexts }: PreparedJob,
  { inspect, args }: { inspect?: Inspection; args?: string[] },
  observer: Observer,
): Promise<RunResult> {
  const graph = new Graph(job.nodes);
  const nodes = inspect && graph.upstreamOf(inspect.nodes.flatMap((link) => graph.from(link) ?? []));
  const options = { inspect };
  try {
    const script = home
      ? compileInWarehouse(job, options, { ...home, params: { ...home.params, ...params, ...paramTexts } })
      : compileToPySpark(job, options);
    return await runJobScript(lease, { job, script, folder, nodes, params, paramTexts, args }, observer);
  } catch (error) {
    return failedResult(error);
  }
}
