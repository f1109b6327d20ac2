/** Spark's plan is a tree: it holds a copy of all that feeds a fork for each branch, and forks in a row multiply. */
import { entryOf } from '../../catalog/catalog';
import type { Edge, Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { linkOf } from './node-facts';

/** A job in which no plan holds a source this often is left whole. */
const COPIES_THAT_BLOW_UP = 32;

/** A cut costs a Spark job, which takes about as long as planning this many copies. */
const COPIES_WORTH_A_CUT = 4;

/** How many paths lead to each end of a plan: up to its sources and cuts, or down to its last nodes. */
type Paths = ReadonlyMap<JobNode, number>;

const most = (paths: Paths | undefined): number => Math.max(0, ...(paths?.values() ?? []));

/** The links at which to checkpoint the rows, of those that `mayCut` allows. */
export function forksToCut(graph: Graph, mayCut: (link: string) => boolean): Set<string> {
  const forks = rejoiningForks(graph);
  const inWhole = new Map<string, Paths>();
  const sinceCut = new Map<string, Paths>();
  const cuts = new Set<string>();
  for (const node of forks.size > 0 ? graph.order : []) {
    const above = (known: Map<string, Paths>): Paths =>
      sumPaths(node, graph.edgesInto(node), (edge) => known.get(linkOf(edge)));
    const [whole, recent] = [above(inWhole), above(sinceCut)];
    for (const link of edgesByLink(graph, node).keys()) {
      const blowsUp = most(whole) * (forks.get(link) ?? 0) >= COPIES_THAT_BLOW_UP;
      const isCut = blowsUp && most(recent) >= COPIES_WORTH_A_CUT && mayCut(link);
      if (isCut) cuts.add(link);
      inWhole.set(link, whole);
      sinceCut.set(link, isCut ? new Map([[node, 1]]) : recent);
    }
  }
  return cuts;
}

/** The links that one plan holds more often than any link that follows them, each with how often. */
function rejoiningForks(graph: Graph): Map<string, number> {
  const below = new Map<JobNode, Paths>();
  const copiesOfOutputs = new Map<JobNode, number>();
  const forks = new Map<string, number>();
  for (const node of graph.order.toReversed()) {
    const pathsBy = (edges: readonly Edge[]): Paths => sumPaths(node, edges, ({ to }) => below.get(to));
    below.set(node, pathsBy(graph.edgesFrom(node)));
    for (const [link, edges] of edgesByLink(graph, node)) {
      const copies = most(pathsBy(edges));
      if (edges.every(({ to }) => (copiesOfOutputs.get(to) ?? 1) < copies)) forks.set(link, copies);
      copiesOfOutputs.set(node, Math.max(copies, copiesOfOutputs.get(node) ?? 1));
    }
  }
  return forks;
}

/** With no edges, `node` is itself an end. */
function sumPaths(node: JobNode, edges: readonly Edge[], pathsOf: (edge: Edge) => Paths | undefined): Paths {
  const sum = new Map<JobNode, number>(edges.length > 0 ? [] : [[node, 1]]);
  for (const edge of edges) {
    const { type, values, muted } = edge.to;
    const times = muted ? 1 : (entryOf(type)?.timesRead?.(values, edge.handle) ?? 1);
    for (const [end, count] of pathsOf(edge) ?? []) sum.set(end, (sum.get(end) ?? 0) + count * times);
  }
  return sum;
}

function edgesByLink(graph: Graph, node: JobNode): Map<string, Edge[]> {
  const edges = graph.edgesFrom(node);
  return new Map([...new Set(edges.map(linkOf))].map((link) => [link, edges.filter((edge) => linkOf(edge) === link)]));
}
