import { useMemo, useState } from 'react';
import { flowLink, flowLinks, flowNodes, type FlowLink, type FlowNode } from '../../job-state/elements';
import { useJob, useLinking } from '../../job-state/store';

/** What React Flow draws. It is derived from the store, and never read back. */
export function useElements(): { nodes: FlowNode[]; links: FlowLink[] } {
  const graph = useJob((state) => state.graph);
  const positions = useJob((state) => state.positions);
  const selection = useJob((state) => state.selection);
  const problems = useJob((state) => state.problems);
  const lit = useJob((state) => state.lineage?.nodes);
  const sizes = useJob((state) => state.sizes);
  const dragged = useJob((state) => state.dragged);
  // Only a cache: it lets an element that looks as before keep its object.
  const [last] = useState<{ nodes: FlowNode[]; links: FlowLink[] }>({ nodes: [], links: [] });
  const nodes = useMemo(
    () => (last.nodes = flowNodes(last.nodes, { graph, positions, selection, problems, lit, sizes, dragged })),
    [last, graph, positions, selection, problems, lit, sizes, dragged],
  );
  const links = useMemo(
    () => (last.links = flowLinks(last.links, { graph, positions, selection, lit })),
    [last, graph, positions, selection, lit],
  );
  return { nodes, links: useWithProposal(links) };
}

/** A link that is aimed by keyboard has no pointer to follow, so it is drawn as an edge. */
function useWithProposal(links: FlowLink[]): FlowLink[] {
  const aimed = useLinking(({ start, proposal }) => (start === undefined || proposal?.refusal ? undefined : proposal));
  const graph = useJob((state) => state.graph);
  return useMemo(() => {
    const from = graph.output(aimed?.from);
    if (!aimed || !from) return links;
    const proposed = { ...flowLink(from, aimed), className: 'proposed', selectable: false };
    return [...links.filter(({ id }) => id !== proposed.id), proposed];
  }, [links, aimed, graph]);
}
