import type { Graph } from '../model/graph';
import type { JobNode, Position } from '../model/job';
import { COLUMN_PITCH, ROW_PITCH } from './spots';
import { mainLinkOf } from '../model/links';

const QUALITY_TYPES = new Set(['report', 'quarantine_valid', 'quarantine_invalid']);
const BOXES_IN_A_ROW = 4;

/** Nodes that follow each other by `input`, drawn on one row. */
type Chain = JobNode[];

/** A tidy position for every node, whatever positions they have now. */
export function gridPositions(graph: Graph): Map<JobNode, Position> {
  const isApart = (node: JobNode): boolean =>
    (node.type === 'note' || QUALITY_TYPES.has(node.type)) &&
    graph.inputsOf(node).length + graph.consumersOf(node).length === 0;
  const flow = graph.order.filter((node) => !isApart(node));
  const columns = columnsOf(graph, flow);
  const rows = rowsOf(graph, chainsOf(graph, flow), columns);

  const positions = new Map<JobNode, Position>();
  const place = (node: JobNode, column = 0, row = 0): void =>
    void positions.set(node, [column * COLUMN_PITCH, row * ROW_PITCH]);
  for (const node of flow) place(node, columns.get(node), rows.get(node));

  // The Quality boxes go under the rules that feed them, and the notes under everything.
  const firstRule = flow.find(({ type }) => type === 'rule');
  const apart = graph.nodes.filter(isApart);
  let top = [...rows.values()].reduce((most, row) => Math.max(most, row), -1) + 1;
  for (const isNote of [false, true]) {
    const boxes = apart.filter(({ type }) => (type === 'note') === isNote);
    const left = (!isNote && firstRule && columns.get(firstRule)) || 0;
    boxes.forEach((node, index) =>
      place(node, left + (index % BOXES_IN_A_ROW), top + Math.floor(index / BOXES_IN_A_ROW)),
    );
    top += Math.ceil(boxes.length / BOXES_IN_A_ROW);
  }
  return positions;
}

/** Each node stands right of its inputs, and as close to what it feeds as it can. */
function columnsOf(graph: Graph, flow: readonly JobNode[]): Map<JobNode, number> {
  const columns = new Map<JobNode, number>();
  for (const node of flow) {
    columns.set(node, Math.max(-1, ...graph.inputsOf(node).map((input) => columns.get(input) ?? -1)) + 1);
  }
  for (const node of flow.toReversed()) {
    const nearest = graph.consumersOf(node).reduce((least, next) => Math.min(least, columns.get(next) ?? 0), Infinity);
    if (nearest !== Infinity) columns.set(node, Math.max(columns.get(node) ?? 0, nearest - 1));
  }
  return columns;
}

/** At a fork the row goes on with the longest branch that is no side chain. The best chain comes first. */
function chainsOf(graph: Graph, flow: readonly JobNode[]): Chain[] {
  const next = new Map<JobNode, JobNode>();
  const merits = new Map<JobNode, number>();
  const meritOf = (node: JobNode | undefined): number => (node && merits.get(node)) ?? -1;
  for (const node of flow.toReversed()) {
    const consumers = graph.consumersOf(node);
    for (const consumer of consumers) {
      if (graph.from(mainLinkOf(consumer)?.from) === node && meritOf(consumer) > meritOf(next.get(node)))
        next.set(node, consumer);
    }
    const endMerit = node.type === 'destination' ? 2 * flow.length : consumers.length === 0 ? flow.length : 0;
    merits.set(node, next.has(node) ? meritOf(next.get(node)) + 1 : endMerit);
  }
  const followers = new Set(next.values());
  const heads = flow.filter((node) => !followers.has(node)).sort((a, b) => meritOf(b) - meritOf(a));
  return heads.map((head) => {
    const chain: Chain = [];
    for (let node: JobNode | undefined = head; node; node = next.get(node)) chain.push(node);
    return chain;
  });
}

/** Each chain takes the highest row that is free along its length, under the chain that it hangs from. */
function rowsOf(graph: Graph, chains: readonly Chain[], columns: Map<JobNode, number>): Map<JobNode, number> {
  const chainOf = new Map(chains.flatMap((chain) => chain.map((node) => [node, chain] as const)));
  const rows = new Map<JobNode, number>();
  const firstFreeRow: number[] = [];
  let bottom = 0;
  for (const first of chains) {
    const stack = [{ chain: first, highest: bottom }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { chain, highest } = next;
      if (chain.some((node) => rows.has(node))) continue;
      const [left, right] = reachOf(graph, chain, columns);
      let row = highest;
      for (let column = left; column <= right; column++) row = Math.max(row, firstFreeRow[column] ?? 0);
      for (let column = left; column <= right; column++) firstFreeRow[column] = row + 1;
      for (const node of chain) rows.set(node, row);
      bottom = Math.max(bottom, row + 1);

      // Side chains reach left and branches right, so in this order the later ones pass under the earlier.
      const sides = chain.flatMap((node) => graph.inputsOf(node));
      const branches = chain.toReversed().flatMap((node) => graph.consumersOf(node));
      for (const node of [...sides, ...branches].reverse()) {
        const hanging = chainOf.get(node);
        if (hanging && !rows.has(node)) stack.push({ chain: hanging, highest: row + 1 });
      }
    }
  }
  return rows;
}

/** The columns that a chain covers, with the links at its two ends. */
function reachOf(graph: Graph, chain: Chain, columns: Map<JobNode, number>): [left: number, right: number] {
  let [left, right] = [Infinity, 0];
  for (const node of chain) {
    const column = columns.get(node) ?? 0;
    const input = graph.from(mainLinkOf(node)?.from);
    left = Math.min(left, column, input ? (columns.get(input) ?? 0) + 1 : column);
    right = Math.max(right, column);
    for (const { to: next, handle } of graph.edgesFrom(node)) {
      if (handle !== mainLinkOf(next)?.handle) right = Math.max(right, (columns.get(next) ?? 0) - 1);
    }
  }
  return [left, right];
}
