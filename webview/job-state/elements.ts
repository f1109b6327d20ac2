/** The job as React Flow's nodes and edges. An element that looks as before keeps its object, and is not redrawn. */
import type { Dimensions, Edge, Node, XYPosition } from '@xyflow/react';
import { titleOf } from '../../core/catalog/catalog';
import type { Problem } from '../../core/diagnostics/framework/problem';
import { NODE_HEIGHT, NODE_WIDTH } from '../../core/layout/spots';
import type { JobNode, Position } from '../../core/model/job';
import type { CardFace } from '../editor/node-card';
import { areSame, type Selection } from '../editor/selection';
import { faceOf } from './face';
import type { LinkEnd, Scene } from './placing';
import { hasCardBetween } from './routing';

export type FlowNode = Node<{ node: JobNode; face: CardFace; problemsKey: string }, 'job'>;
export type FlowLink = Edge<{ end: LinkEnd; detour: boolean }, 'link'>;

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
    const problemsKey = problems.map(({ severity, message }) => severity + message).join();
    const data =
      old?.data.node.values === node.values &&
      old.data.node.links === node.links &&
      old.data.problemsKey === problemsKey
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
      height: node.type === 'note' ? undefined : NODE_HEIGHT,
      initialHeight: NODE_HEIGHT,
      data: data ?? { node, face, problemsKey },
      selected,
      className,
      ariaLabel: spokenName(node, face),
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
  const spotOf = ({ id }: JobNode): Position => positions.get(id) ?? [0, 0];
  const links = graph.nodes.flatMap((node) =>
    graph.edgesInto(node).flatMap(({ handle, source: { node: from } }): FlowLink[] => {
      if (graph.node(node.id) !== node) return [];
      const end = { to: node.id, handle };
      const old = lastById.get(linkId(end));
      const className = lit?.has(from.id) && lit.has(node.id) ? 'lit' : undefined;
      const selected = selection.links.includes(linkId(end));
      const detour = hasCardBetween(spotOf(from), spotOf(node), positions.values());
      const sameWay = old?.source === flowId(from.id) && old.data?.detour === detour;
      if (sameWay && old.className === className && old.selected === selected) return [old];
      const ariaLabel = `Link from ${from.id} to ${node.id}`;
      return [{ ...flowLink(from.id, end, detour), className, selected, ariaLabel }];
    }),
  );
  return areSame(last, links) ? last : links;
}

export function flowLink(from: string, end: LinkEnd, detour = false): FlowLink {
  return {
    id: linkId(end),
    type: 'link',
    source: flowId(from),
    target: flowId(end.to),
    targetHandle: end.handle,
    data: { end, detour },
  };
}

function spokenName({ id, links, values, muted }: JobNode, face: CardFace): string {
  const inputs = links.map(({ from }) => from).join(' and ');
  return [
    `${id}, ${[...new Set([face.title, titleOf(values)])].join(', ')}`,
    face.summary,
    inputs && `From ${inputs}`,
    muted && 'Muted',
    face.issues && `${face.issues.severity}: ${face.issues.messages.join(' ')}`,
  ]
    .filter(Boolean)
    .join('. ');
}
