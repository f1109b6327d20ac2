import { Graph, type Edge } from '../model/graph';
import type { JobNode, Position } from '../model/job';
import { mainLinkOf } from '../model/links';
import { spotsCovered } from './cards';
import { COLUMN_PITCH, Occupancy, ROW_PITCH, spotBelow } from './spots';
import { tidyPositions } from './tidy';

/**
 * The top left corner of every node, by id and in file order: left to right, with side chains and branches under
 * the main chain. Nodes that have a position in `saved` keep it, and the others are placed around them.
 */
export function layOut(
  nodes: readonly JobNode[],
  saved: ReadonlyMap<string, Position> = new Map(),
): Map<string, Position> {
  const seen = new Set<string>();
  const distinct = nodes.filter(({ id }) => !seen.has(id) && seen.add(id));
  const positions = new Map<string, Position>();
  for (const { id } of distinct) {
    const position = saved.get(id);
    if (position) positions.set(id, position);
  }
  if (positions.size < distinct.length) placeTheRest(new Graph(distinct), positions);
  return new Map(distinct.map(({ id }) => [id, positions.get(id) ?? [0, 0]]));
}

/** A node that is linked to a placed one goes beside it, so only a flow with no position at all is laid out. */
function placeTheRest(graph: Graph, positions: Map<string, Position>): void {
  const occupancy = new Occupancy(spotsCovered(graph, positions));
  const place = ({ id }: JobNode, [x, y]: Position): void => {
    if (positions.has(id)) return;
    const spot: Position = [x, y + occupancy.dropFor(spotsCovered(graph, [[id, [x, y]]]))];
    for (const covered of spotsCovered(graph, [[id, spot]])) occupancy.take(covered);
    positions.set(id, spot);
  };
  const dropOf = ({ source, to, handle }: Edge): number =>
    source.port === undefined && handle === mainLinkOf(to)?.handle ? 0 : ROW_PITCH;

  // A map's iterator also visits what is added on the way, so this spreads along the links.
  for (const [id, [x, y]] of positions) {
    const placed = graph.node(id) as JobNode;
    for (const edge of graph.edgesFrom(placed)) place(edge.to, [x + COLUMN_PITCH, y + dropOf(edge)]);
    for (const edge of graph.edgesInto(placed)) place(edge.source.node, [x - COLUMN_PITCH, y + dropOf(edge)]);
  }

  const [left, top] = spotBelow(spotsCovered(graph, positions));
  const unlinked = graph.nodes.filter(({ id }) => !positions.has(id));
  for (const [{ id }, [x, y]] of tidyPositions(graph, unlinked)) positions.set(id, [left + x, top + y]);
}
