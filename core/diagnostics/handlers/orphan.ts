import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { removeNode } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { connectFixes, givesRows, linksOf } from '../context/links';
import { isMuted } from '../../analysis/muted';
import { addDestination } from '../context/new-nodes';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';
import { mainLinkOf } from '../../model/links';
import { startsFlow } from '../../catalog/ports';

export const orphan: Diagnostic<JobContext> = {
  code: 'orphan',
  severity: 'error',
  help: 'A node has no input, or its rows reach no destination. Of a chain that leads nowhere, the last node is reported.',
  fixHelp: 'Connects a node that feeds nothing yet, adds a destination, or removes the node.',
  *diagnose({ written, isWhole, json }) {
    if (!written.nodes.some(startsFlow)) return;
    const unfed = linksOf(written).filter(({ owner, handle }) => handle === 'input' && owner.input === undefined);
    for (const link of unfed) {
      const { owner } = link;
      const message = `${quoted(owner.id)} has no input. Connect a node to it, or name one in "input".`;
      yield { owner, path: ['input'], message, fixes: [...connectFixes(written, link), removeNode(owner)] };
    }
    if (!isWhole || written.destinations.length === 0) return;
    for (const owner of deadEnds(written).filter((node) => !unfed.some((link) => link.owner === node))) {
      const message = `The rows of ${quoted(owner.id)} reach no destination, so it would never run. Connect it, or remove it.`;
      yield { owner, path: [], message, fixes: [removeNode(owner), addDestination(json.job, owner)] };
    }
  },
};

function deadEnds(graph: Graph): JobNode[] {
  const accountedFor = new Set(graph.upstreamOf(graph.destinations));
  const ends: JobNode[] = [];
  for (const node of graph.order.toReversed().filter(givesRows)) {
    const isEnd = !accountedFor.has(node) && !isMuted(node);
    if (isEnd) ends.push(node);
    // What feeds only a muted node's other inputs waits for that node to be unmuted.
    const waiting =
      isEnd || accountedFor.has(node)
        ? graph.inputsOf(node)
        : graph
            .edgesInto(node)
            .flatMap(({ handle, source }) => (handle === mainLinkOf(node)?.handle ? [] : [source.node]));
    for (const input of waiting) accountedFor.add(input);
  }
  return ends;
}
