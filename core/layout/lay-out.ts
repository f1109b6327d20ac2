import { Graph } from '../model/graph';
import type { JobNode, Position } from '../model/job';
import { gridPositions } from './grid';
import { cornerOf, Occupancy, spotBelow } from './spots';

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
  const positions = new Map<JobNode, Position>();
  for (const node of distinct) {
    const position = saved.get(node.id);
    if (position) positions.set(node, position);
  }
  if (positions.size < distinct.length) placeTheRest(new Graph(distinct), positions);
  return new Map(distinct.map((node) => [node.id, positions.get(node) ?? [0, 0]]));
}

function placeTheRest(graph: Graph, positions: Map<JobNode, Position>): void {
  const tidy = gridPositions(graph);
  const tidyOf = (node: JobNode): Position => tidy.get(node) ?? [0, 0];
  const occupancy = new Occupancy(positions.values());
  const placeRelativeTo = (node: JobNode, tidyAnchor: Position, anchor: Position): void => {
    const [x, y] = tidyOf(node);
    const spot = occupancy.freeSpotFrom([anchor[0] + x - tidyAnchor[0], anchor[1] + y - tidyAnchor[1]]);
    occupancy.take(spot);
    positions.set(node, spot);
  };

  // A map's iterator also visits what is added on the way, so this spreads along the links.
  for (const [placed, position] of positions) {
    for (const node of [...graph.consumersOf(placed), ...graph.inputsOf(placed)]) {
      if (!positions.has(node)) placeRelativeTo(node, tidyOf(placed), position);
    }
  }

  const unlinked = graph.nodes.filter((node) => !positions.has(node));
  const corner = cornerOf(unlinked.map(tidyOf));
  const below = spotBelow([...positions.values()]);
  for (const node of unlinked) placeRelativeTo(node, corner, below);
}
