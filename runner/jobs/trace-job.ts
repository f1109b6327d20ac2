import { hasRows, startsFlow } from '../../core/catalog/ports';
import type { Cluster } from '../../core/clusters/clusters';
import { blockingProblems } from '../../core/diagnostics/framework/problem';
import { upstreamProblems } from '../../core/diagnostics/upstream-problems';
import { Graph } from '../../core/model/graph';
import type { JobNode } from '../../core/model/job';
import { PlainError } from '../../core/run/failure';
import { parseSqlExpression } from '../../core/syntax/sql/parse';
import { planTrace, type TraceScope } from '../../core/trace/plan-trace';
import { readTrace, type TraceOutcome } from '../../core/trace/trace';
import type { Lease } from '../clusters/lease';
import type { Observer } from '../system/observer';
import { inspectOnce, outputNamed, requireSource } from './inspect-job';
import { prepareJob, refuseProblems, type JobRequest, type PreparedJob } from './prepare';
import { failedResult } from './run-script';

export interface TraceRequest extends JobRequest {
  /** A condition in Spark SQL, with no placeholders. */
  where: string;
  /** The link whose rows it picks from. By default, each source that has its columns. */
  from?: string;
}

export async function traceJob(
  leaseOf: (cluster: Cluster) => Lease,
  request: TraceRequest,
  observer: Observer,
): Promise<TraceOutcome> {
  try {
    const { problem } = parseSqlExpression(request.where);
    if (problem && !request.force)
      throw new PlainError('job', `The condition cannot be read. ${problem.message}`, {
        condition: 'PARSE_SYNTAX_ERROR',
      });
    const job = await prepareJob(request);
    const graph = new Graph(job.job.nodes);
    const scope = scopeOf(job, graph, request);
    const found = await inspectOnce(leaseOf, job, planTrace(graph, scope), observer);
    return found.status === 'succeeded' ? { status: 'succeeded', steps: readTrace(graph, scope, found.values) } : found;
  } catch (error) {
    return { status: 'failed', error: failedResult(error).error };
  }
}

/** A branch that is unfinished, and reaches no destination, stops no trace. */
function scopeOf(job: PreparedJob, graph: Graph, { where, from, force }: TraceRequest): TraceScope {
  const reached = new Set(from === undefined ? graph.nodes.filter(startsFlow) : []);
  if (from !== undefined) {
    requireSource(graph, outputNamed(job, graph, from, force).node, from);
    for (const edge of graph.edgesFrom(graph.from(from) as JobNode)) if (edge.from === from) reached.add(edge.to);
  }
  for (const node of reached) graph.consumersOf(node).forEach((consumer) => reached.add(consumer));
  const ends = graph.destinations.filter((node) => reached.has(node));
  for (const { id } of ends) refuseProblems(job, upstreamProblems(job, id), force);
  const needed = new Set(graph.upstreamOf(ends));
  const isSound = ({ id }: JobNode): boolean => blockingProblems(upstreamProblems(job, id), { force }).length === 0;
  const nodes = graph.order.filter(
    (node) => reached.has(node) && hasRows(node.type) && (needed.has(node) || isSound(node)),
  );
  if (nodes.length === 0 && from === undefined) {
    refuseProblems(job, job.problems, force);
    throw new PlainError('job', 'The job has no source, so there are no rows to trace. Add one.');
  }
  return { where, from, nodes };
}
