import { BaseEdge, type Edge, type EdgeProps } from '@xyflow/react';
import { useMemo, type ReactElement } from 'react';
import { usePageStore } from '../editor/store';
import { ViewFlow } from '../editor/view-flow';
import { Card, HEAD_HEIGHT, listedColumns, lookOf, ROW_HEIGHT, sizeOf, type CardNode } from './cards';
import { layOutLineage, pathThrough, type Layout, type Point, type Shape } from './layout';
import { edgeId, type LitPath, type Network, type Vertex } from './network';
import { clearTrail, openVertex, useLineage, type LineageState } from './store';

/** A link that leads back, as to a table that its reader writes, runs below the one that leads on. */
const RETURN_DROP = 12;
const ARROW = 7;
/** How far a link runs level on either side of a column of cards that it passes. */
const PASSING = 80;

type Link = Edge<{ lines: Point[][] }, 'link'>;

const NODE_TYPES = { card: Card };
const EDGE_TYPES = { link: LinkPath };

export function LineageFlow({ network, drawn }: { network: Network; drawn: ReadonlySet<string> }): ReactElement {
  const store = usePageStore<LineageState>();
  const path = useLineage(({ trail }) => trail?.path);
  const selected = useLineage((state) => state.selected);
  const vertices = [...drawn].flatMap((id) => network.vertices.get(id) ?? []);
  // As text, so that an edit that leaves the picture's shape moves no card.
  const shapeText = JSON.stringify(shapeOf(vertices, drawn));
  const [shape, layout] = useMemo(() => {
    const parsed = JSON.parse(shapeText) as Shape;
    return [parsed, layOutLineage(parsed)];
  }, [shapeText]);
  const nodes = cardsOf(vertices, drawn, layout, path);
  return (
    <ViewFlow<CardNode, Link>
      id="lineage"
      label="Sources, jobs and tables"
      picture={{ nodes, edges: linksOf(nodes, shape, layout, path) }}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      scene={[...drawn].join()}
      selected={selected}
      onSelect={(id) => {
        store.set({ selected: id, query: '' });
        if (id === undefined) clearTrail(store);
      }}
      onOpen={(id) => openVertex(store, id)}
    />
  );
}

const shapeOf = (vertices: Vertex[], drawn: ReadonlySet<string>): Shape => ({
  cards: vertices.map((vertex) => [vertex.id, ...sizeOf(vertex)]),
  links: vertices.flatMap(({ id, below }) =>
    below.filter((to) => drawn.has(to)).map((to): [string, string] => [id, to]),
  ),
});

const shadeOf = (path: LitPath | undefined, isLit: boolean | undefined): string | undefined =>
  path && (isLit ? 'lit' : 'unlit');

function cardsOf(vertices: Vertex[], drawn: ReadonlySet<string>, { corners }: Layout, path?: LitPath): CardNode[] {
  const missing = (ids: string[]): number => ids.filter((id) => !drawn.has(id)).length;
  return vertices.map((vertex) => {
    const { id, name, table, above, below } = vertex;
    const [width, height] = sizeOf(vertex);
    const lit = path?.columns.get(id);
    return {
      id,
      type: 'card',
      position: corners.get(id) ?? { x: 0, y: 0 },
      width,
      height,
      className: shadeOf(path, lit !== undefined),
      ariaLabel: `${lookOf(vertex).title} ${name}${lit ? ', on the path' : ''}`,
      data: {
        vertex,
        columns: table ? listedColumns(table, lit) : [],
        hidden: { above: missing(above), below: missing(below) },
      },
    };
  });
}

function linksOf(nodes: CardNode[], { links }: Shape, { ways }: Layout, path?: LitPath): Link[] {
  const cards = new Map(nodes.map((node) => [node.id, node]));
  return links.flatMap(([source, target], at): Link[] => {
    const [from, to, id] = [cards.get(source), cards.get(target), edgeId(source, target)];
    if (!from || !to) return [];
    const isLit = path?.edges.has(id);
    const way = to.position.x < from.position.x ? -1 : 1;
    // A lit link meets a table at its lit columns.
    const ends = ({ id: card, position: { x, y }, width = 0, data }: CardNode, side: number): Point[] => {
      const lit = isLit ? path?.columns.get(card) : undefined;
      const rows = data.columns.flatMap(({ name }, row) => (lit?.has(name.toLowerCase()) ? [row] : []));
      const drops = rows.map((row) => HEAD_HEIGHT + (row + 0.5) * ROW_HEIGHT + 3);
      const head = HEAD_HEIGHT / 2 + 1 + (way < 0 ? RETURN_DROP : 0);
      return (drops.length > 0 ? drops : [head]).map((drop) => ({ x: x + (side > 0 ? width : 0), y: y + drop }));
    };
    const between = (ways[at] ?? []).flatMap(({ x, y }) => [-way, way].map((side) => ({ x: x + side * PASSING, y })));
    const lines = ends(from, way).flatMap((start) => ends(to, -way).map((end) => [start, ...between, end]));
    const ariaLabel = `From ${from.data.vertex.name} to ${to.data.vertex.name}`;
    return [{ id, type: 'link', source, target, ariaLabel, className: shadeOf(path, isLit), data: { lines } }];
  });
}

function LinkPath({ data }: EdgeProps<Link>): ReactElement {
  const drawings = (data?.lines ?? []).map((points) => {
    const [start = { x: 0, y: 0 }, { x, y } = start] = [points[0], points.at(-1)];
    const base = x - Math.sign(x - start.x) * ARROW;
    return {
      line: pathThrough([...points.slice(0, -1), { x: base, y }]),
      arrow: `M${x},${y} L${base},${y - ARROW / 2} V${y + ARROW / 2} Z`,
    };
  });
  return (
    <>
      <BaseEdge path={drawings.map(({ line }) => line).join(' ')} interactionWidth={0} />
      <path className="lineage-arrow" d={drawings.map(({ arrow }) => arrow).join(' ')} />
    </>
  );
}
