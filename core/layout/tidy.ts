import { hasOutput, takesInput } from '../catalog/ports';
import type { Graph } from '../model/graph';
import type { JobNode, Position } from '../model/job';
import { layeredPositions, rowsOf } from './layers';
import { COLUMN_PITCH, ROW_PITCH } from './spots';

const BOXES_IN_A_ROW = 4;

/** Dagre's time grows faster than a graph, and its stack with a chain, so it gets a larger flow in pieces. */
const MOST_AT_ONCE = 80;

/** A tidy position for each of `nodes`, whatever positions they have now. Each flow goes under the one before. */
export function tidyPositions(graph: Graph, nodes: readonly JobNode[]): Map<JobNode, Position> {
  const isApart = (node: JobNode): boolean =>
    !takesInput(node.type) && !hasOutput(node.type) && neighboursOf(graph, node).length === 0;
  const positions = new Map<JobNode, Position>();
  let bottom = 0;
  const place = (node: JobNode, x: number, y: number): void => {
    positions.set(node, [x, y]);
    bottom = Math.max(bottom, y + rowsOf(graph, node) * ROW_PITCH);
  };

  for (const flow of flowsOf(graph, new Set(nodes.filter((node) => !isApart(node))))) {
    const top = bottom;
    let right = 0;
    for (let start = 0; start < flow.length; start += MOST_AT_ONCE) {
      const left = right;
      for (const [node, [x, y]] of layeredPositions(graph, flow.slice(start, start + MOST_AT_ONCE))) {
        place(node, left + x, top + y);
        right = Math.max(right, left + x + COLUMN_PITCH);
      }
    }
  }

  // The Quality boxes go under the rules that feed them, and the notes under everything.
  const [underRules = 0] = [...positions].find(([{ type }]) => type === 'rule')?.[1] ?? [];
  for (const isNote of [false, true]) {
    const [left, top] = [isNote ? 0 : underRules, bottom];
    nodes
      .filter((node) => isApart(node) && (node.type === 'note') === isNote)
      .forEach((node, index) =>
        place(
          node,
          left + (index % BOXES_IN_A_ROW) * COLUMN_PITCH,
          top + Math.floor(index / BOXES_IN_A_ROW) * ROW_PITCH,
        ),
      );
  }
  return positions;
}

const neighboursOf = (graph: Graph, node: JobNode): JobNode[] => [...graph.inputsOf(node), ...graph.consumersOf(node)];

/** The connected components, each in the order of evaluation. */
function flowsOf(graph: Graph, nodes: ReadonlySet<JobNode>): Set<JobNode[]> {
  const flows = new Map<JobNode, JobNode[]>();
  for (const node of graph.order.filter((each) => nodes.has(each))) {
    const flow = flows.get(node) ?? [];
    flow.push(node);
    const found = new Set(flows.has(node) ? [] : [node]);
    for (const member of found) {
      flows.set(member, flow);
      for (const next of neighboursOf(graph, member)) if (nodes.has(next)) found.add(next);
    }
  }
  return new Set(flows.values());
}
