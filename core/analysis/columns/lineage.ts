import { Graph, type Output } from '../../model/graph';
import type { JobNode } from '../../model/job';
import type { Column, ColumnAnalysis, ColumnSet } from './model';

/**
 * The ids of the nodes that a column comes from and goes on to, under any name and inside any expression.
 * `index` is its place among the columns that leave by `link`.
 */
export function lineageOf(analysis: ColumnAnalysis, link: string, index: number): string[] {
  const flow = new ColumnFlow(analysis);
  const { graph } = flow;
  const { node: named, port } = graph.output(link) ?? {};
  const start = graph.nodes.findLast((node) => node.includedBy === link) ?? named;
  const column = start && columnsLeaving(analysis, { node: start, port })?.columns[index];
  if (!start || !column) return [];
  const [upstream, downstream] = [flow.upstream(start, [column]), flow.downstream(start, [column])];
  const lit = graph.order.filter((node) => upstream.has(node) || downstream.has(node));
  return [...new Set(lit.map((node) => node.includedBy ?? node.id))];
}

/** Some of the columns that leave each node. */
export type ColumnsByNode = Map<JobNode, Set<Column>>;

/** Follows columns through one job, from those that leave `start`. */
export class ColumnFlow {
  readonly graph: Graph;
  private readonly feedersOf: (node: JobNode, column: Column) => Feeder[];

  constructor(private readonly analysis: ColumnAnalysis) {
    this.graph = new Graph([...analysis.nodes.keys()]);
    this.feedersOf = feederFinder(analysis, this.graph);
  }

  upstream(start: JobNode, columns: readonly Column[]): ColumnsByNode {
    const found: ColumnsByNode = new Map(columns.length > 0 ? [[start, new Set(columns)]] : []);
    for (const node of this.graph.order.toReversed()) {
      for (const [input, feeder] of [...(found.get(node) ?? [])].flatMap((wanted) => this.feedersOf(node, wanted))) {
        found.set(input, (found.get(input) ?? new Set<Column>()).add(feeder));
      }
    }
    return found;
  }

  downstream(start: JobNode, columns: readonly Column[]): ColumnsByNode {
    const found: ColumnsByNode = new Map(columns.length > 0 ? [[start, new Set(columns)]] : []);
    for (const node of this.graph.order) {
      if (!this.graph.inputsOf(node).some((input) => found.has(input))) continue;
      const reached = this.analysis.nodes
        .get(node)
        ?.output.columns.filter((own) =>
          this.feedersOf(node, own).some(([input, from]) => found.get(input)?.has(from)),
        );
      if (reached?.length) found.set(node, new Set(reached));
    }
    return found;
  }
}

/** The column itself, and all that it was computed from. */
export function ancestorsOf(column: Column): Column[] {
  const found = new Set([column]);
  for (const { parents } of found) for (const parent of parents) found.add(parent);
  return [...found];
}

function columnsLeaving(analysis: ColumnAnalysis, { node, port }: Output): ColumnSet | undefined {
  const columns = analysis.nodes.get(node);
  return port === undefined ? columns?.output : columns?.ports.get(port);
}

type Feeder = [input: JobNode, column: Column];

/** Finds the columns of a node's inputs that one of its own columns is, or is computed from. */
function feederFinder(analysis: ColumnAnalysis, graph: Graph): (node: JobNode, column: Column) => Feeder[] {
  const indexes = new Map<ColumnSet, Map<string, Column>>();
  const findIn = (input: Output, column: Column): Column | undefined => {
    const set = columnsLeaving(analysis, input);
    if (!set) return undefined;
    if (!indexes.has(set)) indexes.set(set, new Map(set.columns.map((own) => [identityOf(own), own])));
    return indexes.get(set)?.get(identityOf(column));
  };
  return (node, column) => {
    const feeders: Feeder[] = [];
    const candidates = new Set([column]);
    for (const candidate of candidates) {
      const before = feeders.length;
      for (const { source } of graph.edgesInto(node)) {
        const found = findIn(source, candidate);
        if (found) feeders.push([source.node, found]);
      }
      // A transform that stacks or joins keeps one side's column, and names the other side's among its parents.
      if (feeders.length === before || node.links.length > 1) {
        for (const parent of candidate.parents)
          if (feeders.length === before || candidate === column) candidates.add(parent);
      }
    }
    return feeders;
  };
}

// A transform that passes a column on may copy it, as a join does to give it a qualifier.
const identityOf = ({ name, origin }: Column): string =>
  JSON.stringify([origin.node.id, origin.path, origin.table?.key, name.toLowerCase()]);
