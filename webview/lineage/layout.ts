import { Graph, layout, type EdgeLabel, type NodeLabel } from '@dagrejs/dagre';

export interface Point {
  x: number;
  y: number;
}

export interface Shape {
  cards: [id: string, width: number, height: number][];
  links: [from: string, to: string][];
}

export interface Layout {
  corners: Map<string, Point>;
  /** In the order of `links`: the points by which each passes the columns of cards between its ends. */
  ways: Point[][];
}

/** Left to right, as the rows flow. */
export function layOutLineage({ cards, links }: Shape): Layout {
  const drawing = new Graph<object, NodeLabel, EdgeLabel>().setGraph({ rankdir: 'LR', ranksep: 56, nodesep: 24 });
  for (const [id, width, height] of cards) drawing.setNode(id, { width, height });
  for (const [from, to] of links) drawing.setEdge(from, to, {});
  layout(drawing);
  const corners = cards.map(([id, width, height]): [string, Point] => {
    const { x = 0, y = 0 } = drawing.node(id);
    return [id, { x: Math.round(x - width / 2), y: Math.round(y - height / 2) }];
  });
  // Dagre's points are the two ends, and between them by turns a gap and a column.
  const ways = links.map(([from, to]) =>
    (drawing.edge(from, to).points ?? []).slice(1, -1).filter((_, at) => at % 2 === 1),
  );
  return { corners: new Map(corners), ways };
}

/** Curves that leave and meet each point level. */
export function pathThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const last = points[at - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join(' ');
}
