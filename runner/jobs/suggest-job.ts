import type { Cluster } from '../../core/clusters/clusters';
import { nodePython } from '../../core/metamodel/node-writer';
import { Graph } from '../../core/model/graph';
import { statistics, suggestRules, type SuggestOutcome } from '../../core/suggest/suggest-rules';
import { call } from '../../core/syntax/python';
import type { Lease } from '../clusters/lease';
import type { Observer } from '../system/observer';
import { inspectOnce, outputNamed, requireSource, skippedError } from './inspect-job';
import { prepareJob, type JobRequest } from './prepare';
import { failedResult } from './run-script';

export interface SuggestRequest extends JobRequest {
  /** A link: a node's id, or `id.port`. */
  node: string;
}

export async function suggestForJob(
  leaseOf: (cluster: Cluster) => Lease,
  request: SuggestRequest,
  observer: Observer,
): Promise<SuggestOutcome> {
  const { node: link, force } = request;
  try {
    const job = await prepareJob(request);
    const graph = new Graph(job.job.nodes);
    requireSource(graph, outputNamed(job, graph, link, force).node, link);
    const statement = (_: string, frame: string) => call('jg.report_statistics', [nodePython(link), frame]);
    const found = await inspectOnce(leaseOf, job, { nodes: [link], statement }, observer);
    if (found.status !== 'succeeded') return found;
    if (!found.values.has(link)) throw skippedError(link);
    const measured = statistics.parse(found.values.get(link));
    return { status: 'succeeded', rows: measured.rows, suggestions: suggestRules(measured) };
  } catch (error) {
    return { status: 'failed', error: failedResult(error).error };
  }
}
