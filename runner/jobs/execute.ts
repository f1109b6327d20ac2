import { Graph } from '../../core/model/graph';
import { compileInWarehouse } from '../../core/pipeline/compile-step';
import { placesConsulted } from '../../core/catalog/io/incremental';
import { compileToPySpark, type CompileOptions } from '../../core/codegen/compile';
import type { RunResult } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { saveSeenMarks } from '../history/seen-marks';
import type { Observer } from '../system/observer';
import type { PreparedJob } from './prepare';
import { failedResult, runJobScript } from './run-script';

/** Compiles a job and runs its script. It never rejects. */
export async function executeJob(
  lease: Lease,
  { job, file, folder, home, params, paramTexts }: PreparedJob,
  { inspect, load, args }: Pick<CompileOptions, 'inspect' | 'load'> & { args?: string[] },
  observer: Observer,
): Promise<RunResult> {
  const graph = new Graph(job.nodes);
  const feeding = inspect && graph.upstreamOf(inspect.nodes.flatMap((link) => graph.from(link) ?? []));
  const nodes = feeding && [...feeding, ...(load ? placesConsulted(job, feeding) : [])];
  const options = { inspect, load };
  try {
    const script = home
      ? compileInWarehouse(job, options, { ...home, params: { ...home.params, ...params, ...paramTexts } })
      : compileToPySpark(job, options);
    const result = await runJobScript(lease, { job, script, folder, nodes, params, paramTexts, args }, observer);
    await saveSeenMarks(file, job, lease.cluster.name, result.marks);
    return result;
  } catch (error) {
    return failedResult(error);
  }
}
