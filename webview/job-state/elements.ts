/** The job as React Flow's nodes and edges. An element that looks as before keeps its object, and is not redrawn. */
import type { Dimensions, Edge, Node, XYPosition } from '@xyflow/react';
import { titleOf } from '../../core/catalog/catalog';
import type { Problem } from '../../core/diagnostics/framework/problem';
import { cardOf, type Card } from '../../core/layout/cards';
import { NODE_WIDTH } from '../../core/layout/spots';
import type { Output } from '../../core/model/graph';
import type { JobNode } from '../../core/model/job';
import { linkTo } from '../../core/model/links';
import type { CardFace } from '../editor/node-card';
import { areSame, type Selection } from '../editor/selection';
import { faceOf } from './face';
import type { LinkEnd, Scene } from './placing';
import { laneOf } from './routing';

export type FlowNode = Node<{ node: JobNode; face: CardFace; card: Card; key: string }, 'job'>;
export type FlowLink = Edge<{ end: LinkEnd; lane: number | undefined }, 'link'>;

export interface Picture extends Scene {
  selection: Pick<Selection, 'nodes' | 'links'>;
  problems: readonly Problem[];
  lit: ReadonlySet<string> | undefined;
  sizes: ReadonlyMap<string, Dimensions>;
  dragged: ReadonlyMap<string, XYPosition>;
}

const REPEAT_OFFSET = 24;

/** React Flow puts ids into CSS selectors as they are, and a node's id may be any text or none. */
export function flowId(id: string): string {
  return id.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0)}.`) || '%';
}

/** The id in the job of the node that React Flow knows by this one, or that its link of this id leads to. */
export function nodeIdOf(id: string): string {
  return id
    .replace(/:.*/, '')
    .replace(/^%$/, '')
    .replace(/%(\d+)\./g, (_, code: string) => String.fromCharCode(Number(code)));
}

export const linkId = ({ to, handle }: LinkEnd): string => `${flowId(to)}:${flowId(handle)}`;

/** The id of an output's handle. An input's is `flowId(handle)`. */
export const outputId = (port: string | undefined): string => flowId(linkTo('output', port));

export const linkEndOf = (id: string): LinkEnd => ({
  to: nodeIdOf(id),
  handle: nodeIdOf(id.slice(id.indexOf(':') + 1)),
});

export function flowNodes(last: FlowNode[], picture: Picture): FlowNode[] {
  const lastById = new Map(last.map((node) => [node.id, node]));
  const selection = new Set(picture.selection.nodes);
  const problemsAt = new Map<string | undefined, Problem[]>();
  for (const problem of picture.problems) {
    if (!problemsAt.get(problem.node)?.push(problem)) problemsAt.set(problem.node, [problem]);
  }

  const nodes = picture.graph.nodes.map((node): FlowNode => {
    // Edits go by id, so a node that repeats one is only shown, peeping out from under the first.
    const repeats = picture.graph.node(node.id) !== node;
    const id = repeats ? `${flowId(node.id)}:${node.index}` : flowId(node.id);
    const old = lastById.get(id);
    const [x = 0, y = 0] = (picture.positions.get(node.id) ?? [0, 0]).map((at) => (repeats ? at + REPEAT_OFFSET : at));
    const position = picture.dragged.get(id) ?? { x, y };
    const measured = picture.sizes.get(id);
    const sameBox = old?.position.x === position.x && old.position.y === position.y && old.measured === measured;
    const problems = problemsAt.get(node.id) ?? [];
    const card = cardOf(picture.graph, node);
    // What a card shows of the rest of the job.
    const key = [
      ...problems.map(({ severity, message }) => severity + message),
      ...card.outputs.map(({ link, place }) => place + link),
    ].join();
    const data =
      old?.data.node.values === node.values && old.data.node.links === node.links && old.data.key === key
        ? old.data
        : undefined;
    const selected = !repeats && selection.has(node.id);
    const className = picture.lit?.has(node.id) ? 'lit' : undefined;
    if (sameBox && data && old.selected === selected && old.className === className) return old;

    const face = data?.face ?? faceOf(node, problems);
    return {
      id,
      type: 'job',
      position,
      measured,
      width: NODE_WIDTH,
      height: node.type === 'note' ? undefined : card.height,
      initialHeight: card.height,
      data: data ?? { node, face, card, key },
      selected,
      className,
      ariaLabel: spokenName(node, face, card),
      ...(repeats && { draggable: false, selectable: false, connectable: false, focusable: false, zIndex: -1 }),
    };
  });
  return areSame(last, nodes) ? last : nodes;
}

export function flowLinks(
  last: FlowLink[],
  { graph, positions, selection, lit }: Omit<Picture, 'problems' | 'sizes' | 'dragged'>,
): FlowLink[] {
  const lastById = new Map(last.map((link) => [link.id, link]));
  const links = graph.nodes.flatMap((node) =>
    graph.edgesInto(node).flatMap(({ handle, source, from }): FlowLink[] => {
      if (graph.node(node.id) !== node) return [];
      const end = { to: node.id, handle };
      const old = lastById.get(linkId(end));
      const className = lit?.has(source.node.id) && lit.has(node.id) ? 'lit' : undefined;
      const selected = selection.links.includes(linkId(end));
      const lane = laneOf({ graph, positions }, { source, to: node });
      const ariaLabel = `Link from ${from} to ${node.id}`;
      const sameWay = old?.source === flowId(source.node.id) && old.ariaLabel === ariaLabel && old.data?.lane === lane;
      if (sameWay && old.className === className && old.selected === selected) return [old];
      return [{ ...flowLink(source, end, lane), className, selected, ariaLabel }];
    }),
  );
  return areSame(last, links) ? last : links;
}

export function flowLink(from: Output, end: LinkEnd, lane?: number): FlowLink {
  return {
    id: linkId(end),
    type: 'link',
    source: flowId(from.node.id),
    sourceHandle: outputId(from.port),
    target: flowId(end.to),
    targetHandle: flowId(end.handle),
    data: { end, lane },
  };
}

function spokenName({ id, values, muted }: JobNode, face: CardFace, card: Card): string {
  const inputs = card.inputs
    .flatMap(({ link, label, place }) => (link === undefined ? [] : place === 'first' ? link : `${link} as ${label}`))
    .join(' and ');
  const outputs = card.outputs.filter(({ place }) => place !== 'edge').map(({ label }) => label);
  return [
    [...new Set([id, face.title, titleOf(values)])].join(', '),
    face.summary,
    inputs && `From ${inputs}`,
    outputs.length > 1 && `Outputs ${outputs.join(' and ')}`,
    muted && 'Muted',
    face.issues && `${face.issues.severity}: ${face.issues.messages.join(' ')}`,
  ]
    .filter(Boolean)
    .join('. ');
}
