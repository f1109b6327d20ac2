/** Dagre's layered layout of linked nodes, with the links at each card in the order of its ports. */
import { Graph as DagreGraph, layout, type NodeLabel, type OrderConstraint } from '@dagrejs/dagre';
import type { Edge, Graph } from '../model/graph';
import type { JobNode, Position } from '../model/job';
import { mainLinkOf } from '../model/links';
import { cardOf } from './cards';
import { CLEARANCE, COLUMN_PITCH, cornerOf, NODE_HEIGHT, NODE_WIDTH, ROW_PITCH } from './spots';

/** `nodes` are in the order of evaluation. Their corner is at the origin, and each is on a row and a column. */
export function layeredPositions(graph: Graph, nodes: readonly JobNode[]): Map<JobNode, Position> {
  const places = new Map(nodes.map((node, index) => [node, index]));
  // A link that leads backwards closes a cycle, and says nothing of where its ends belong.
  const leadsOn = ({ source, to }: Edge): boolean => (places.get(source.node) ?? Infinity) < (places.get(to) ?? -1);
  const edges = nodes.flatMap((node) => graph.edgesInto(node).filter(leadsOn));
  const reach = reachOf(nodes, edges);

  // With no room of its own, a long link passes through the gap between two rows.
  const gaps = { ranksep: COLUMN_PITCH - NODE_WIDTH, nodesep: ROW_PITCH - NODE_HEIGHT, edgesep: 0 };
  const drawing = new DagreGraph<object, NodeLabel>().setGraph({ rankdir: 'LR', align: 'UL', ...gaps });
  for (const node of nodes) drawing.setNode(keyOf(node), { width: NODE_WIDTH, height: NODE_HEIGHT });
  for (const { source, to } of edges) drawing.setEdge(keyOf(source.node), keyOf(to), {});

  const outputY = ({ source }: Edge): number =>
    cardOf(graph, source.node).outputs.find(({ port }) => port === source.port)?.y ?? 0;
  const inputY = ({ to, handle }: Edge): number =>
    cardOf(graph, to).inputs.find((input) => input.handle === handle)?.y ?? 0;
  const fans = nodes.map((node) => ({
    into: edges.filter(({ to }) => to === node).sort((a, b) => inputY(a) - inputY(b)),
    from: edges
      .filter(({ source }) => source.node === node)
      .sort((a, b) => outputY(a) - outputY(b) || reach(b) - reach(a)),
  }));
  const chain = mainChainOf(nodes, edges, reach);
  layout(drawing, {
    customOrder(layered, order) {
      order(layered, { constraints: portOrder(layered, fans) });
      putFirst(layered, chain.map(keyOf));
    },
  });

  const centreOf = (node: JobNode): Position => [drawing.node(keyOf(node)).x ?? 0, drawing.node(keyOf(node)).y ?? 0];
  const [left, top] = cornerOf(nodes.map(centreOf));
  // Dagre sets a node level with its middle input. The main chain has nothing above it, so it can have the top row.
  const rowOf = (node: JobNode): number =>
    chain.includes(node) ? -1 : Math.ceil((centreOf(node)[1] - top) / ROW_PITCH);
  const firstFreeRows = new Map<number, number>();
  const positions = new Map<JobNode, Position>();
  for (const node of nodes.toSorted((a, b) => rowOf(a) - rowOf(b))) {
    const x = centreOf(node)[0] - left;
    const row = Math.max(rowOf(node), firstFreeRows.get(x) ?? 0);
    firstFreeRows.set(x, row + rowsOf(graph, node));
    positions.set(node, [x, row * ROW_PITCH]);
  }
  return positions;
}

export const rowsOf = (graph: Graph, node: JobNode): number =>
  Math.ceil((cardOf(graph, node).height + CLEARANCE) / ROW_PITCH);

const keyOf = ({ index }: JobNode): string => `node ${index}`;

/** How well a link carries a row on: by main links to a destination is best, and the further the better. */
function reachOf(nodes: readonly JobNode[], edges: readonly Edge[]): (edge: Edge) => number {
  const ahead = new Map<JobNode, number>();
  const reach = ({ source, to, handle }: Edge): number => {
    if (source.port !== undefined || handle !== mainLinkOf(to)?.handle) return 0;
    return 1 + (ahead.get(to) ?? (to.type === 'destination' ? nodes.length : 0));
  };
  for (const edge of edges.toReversed())
    ahead.set(edge.source.node, Math.max(reach(edge), ahead.get(edge.source.node) ?? 0));
  return reach;
}

function mainChainOf(nodes: readonly JobNode[], edges: readonly Edge[], reach: (edge: Edge) => number): JobNode[] {
  const best = edges.filter((edge) => reach(edge) > 0).sort((a, b) => reach(b) - reach(a));
  const chain = best[0] ? [best[0].source.node] : nodes.slice(0, 1);
  for (const { source, to } of best) if (source.node === chain.at(-1)) chain.push(to);
  return chain;
}

/** Moves a chain's nodes, and the dummy nodes on its links, to the top of their layers. */
function putFirst(layered: DagreGraph<object, NodeLabel>, chain: readonly string[]): void {
  const labels = layered.nodes().map((key) => ({ key, label: layered.node(key) }));
  for (const { key, label: first } of labels) {
    const { edgeObj: link, order = 0 } = first;
    const isOnChain = link
      ? chain.includes(link.v) && chain[chain.indexOf(link.v) + 1] === link.w
      : chain.includes(key);
    if (!isOnChain) continue;
    for (const { label } of labels)
      if (label.rank === first.rank && (label.order ?? 0) < order) label.order = (label.order ?? 0) + 1;
    first.order = 0;
  }
}

/**
 * Dagre knows no ports, but it puts a dummy node on each link beside both of its ends, and those can be ordered.
 * Where two ports disagree, as when links must cross, the input has its way.
 */
function portOrder(layered: DagreGraph<object, NodeLabel>, fans: { into: Edge[]; from: Edge[] }[]): OrderConstraint[] {
  const dummyOf = ({ source, to }: Edge, end: 'into' | 'from'): string => {
    const [v, w] = [keyOf(source.node), keyOf(to)];
    const dummies = (end === 'into' ? layered.predecessors(w) : layered.successors(v)) ?? [];
    return dummies.find((dummy) => layered.node(dummy).edgeObj?.v === v && layered.node(dummy).edgeObj?.w === w) ?? '';
  };
  const above = new DagreGraph();
  const isAbove = (upper: string, lower: string): boolean => {
    const below = new Set([upper]);
    for (const dummy of below) above.successors(dummy)?.forEach((next) => below.add(next));
    return below.has(lower);
  };
  for (const end of ['into', 'from'] as const) {
    for (const fan of fans) {
      const dummies = fan[end].map((edge) => dummyOf(edge, end));
      dummies.forEach((upper, index) => {
        const lower = dummies[index + 1];
        if (lower !== undefined && !isAbove(lower, upper)) above.setEdge(upper, lower);
      });
    }
  }
  return above.edges().map(({ v, w }) => ({ left: v, right: w }));
}
