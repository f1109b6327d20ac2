import path from 'node:path';
import type { Cluster } from '../../core/clusters/clusters';
import type { LearnedSchemas } from '../../core/analysis/columns/model';
import { Graph } from '../../core/model/graph';
import { blockingProblems } from '../../core/diagnostics/framework/problem';
import { upstreamProblems } from '../../core/diagnostics/upstream-problems';
import type { RunFailure } from '../../core/run/failure';
import type { Lease } from '../clusters/lease';
import { readLearnedSchemas } from '../history/learned-schemas';
import type { Observer } from '../system/observer';
import { inspectJob, reportSchema } from './inspect-job';
import { prepareJob, type JobRequest, type PreparedJob } from './prepare';
import { failedResult } from './run-script';
import { startsFlow } from '../../core/catalog/ports';

const MAX_FAILING_NODES = 5;

export interface SchemaInference {
  schemas: LearnedSchemas;
  /** Why some nodes, or all, have no schema. */
  error: RunFailure | null;
}

export async function learnSchemas(
  leaseOf: (cluster: Cluster) => Lease,
  request: JobRequest,
  observer: Observer,
): Promise<SchemaInference> {
  const error = await prepareJob(request)
    .then(async (job) => {
      const lease = leaseOf(job.cluster);
      const failure = await analyseNodes(lease, job, observer);
      return (await lease.release(observer)).error ?? failure;
    })
    .catch((thrown: unknown) => failedResult(thrown).error);
  return { schemas: await readLearnedSchemas(path.resolve(request.file)), error };
}

/** A node that Spark refuses ends the script, so the branches that it does not feed get another. */
async function analyseNodes(lease: Lease, job: PreparedJob, observer: Observer): Promise<RunFailure | null> {
  const graph = new Graph(job.job.nodes);
  let waiting = graph.order.filter(
    (node) =>
      startsFlow(graph.mainChain(node)[0] ?? node) &&
      blockingProblems(upstreamProblems(job, node.id), { force: true }).length === 0,
  );
  let firstError: RunFailure | null = null;
  for (let failures = 0; waiting.length > 0 && failures < MAX_FAILING_NODES; failures++) {
    const inspection = { nodes: waiting.map(({ id }) => id), statement: reportSchema, columnsOnly: true };
    const { result, schemas } = await inspectJob(lease, job, inspection, observer);
    firstError ??= result.error;
    const failed = graph.node(result.error?.node ?? undefined);
    if (!failed) break;
    waiting = waiting.filter((node) => !schemas.has(node.id) && !graph.upstreamOf([node]).includes(failed));
  }
  return firstError;
}
