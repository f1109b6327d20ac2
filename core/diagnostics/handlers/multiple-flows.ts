import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';

export const multipleFlows: Diagnostic<JobContext> = {
  code: 'multiple-flows',
  severity: 'error',
  help: 'Following `input` up from the destinations leads to more than one source. A job has one main source; others enter through `with`.',
  *diagnose({ written, isWhole }) {
    if (!isWhole) return;
    const [main, ...others] = firstDestinationBySource(written);
    for (const [source, owner] of others) {
      const message = `This destination’s flow starts at ${quoted(source.id)}, and that of ${quoted(main?.[1].id ?? '')} at ${quoted(main?.[0].id ?? '')}. A job has one main source: join the flows, or make them two jobs.`;
      yield { owner, path: ['input'], message };
    }
  },
};

function firstDestinationBySource(graph: Graph): Map<JobNode, JobNode> {
  const sourceOf = new Map<JobNode | undefined, JobNode>();
  for (const node of graph.order)
    sourceOf.set(node, (node.type !== 'source' && sourceOf.get(graph.node(node.input))) || node);
  const destinations = new Map<JobNode, JobNode>();
  for (const destination of graph.destinations) {
    const source = sourceOf.get(destination) ?? destination;
    if (!destinations.has(source)) destinations.set(source, destination);
  }
  return destinations;
}
