/** The job as React Flow's nodes and edges. An element that looks as before keeps its object, and is not redrawn. */
import type { Edge, Node } from '@xyflow/react';
import { titleOf } from '../../core/catalog/catalog';
import { HANDLES } from '../../core/model/intent';
import type { JobNode, Position } from '../../core/model/job';
import { NODE_HEIGHT, NODE_WIDTH } from '../../core/layout/spots';
import type { Problem } from '../../core/diagnostics/framework/problem';
import type { CardFace } from '../editor/node-card';
import { faceOf } from './face';
import type { LinkEnd, Scene } from './placing';
import { hasCardBetween } from './routing';

export type FlowNode = Node<{ node: JobNode; face: CardFace; problemsKey: string }, 'job'>;
export type FlowLink = Edge<{ end: LinkEnd; detour: boolean }, 'link'>;

export interface Picture extends Scene {
  selection: readonly string[];
  problems: readonly Problem[];
  lit: ReadonlySet<string> | undefined;
}

const REPEAT_OFFSET = 24;

/** React Flow puts ids into CSS selectors as they are, and a node's id may be any text or none. */
export function flowId(id: string): string {
  return id.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0)}.`) || '%';
}

export const linkId = ({ to, handle }: LinkEnd): string => `${flowId(to)}:${handle}`;

export function flowNodes(last: readonly FlowNode[], picture: Picture): FlowNode[] {
  const lastById = new Map(last.map((node) => [node.id, node]));
  const selection = new Set(picture.selection);
  const problemsAt = new Map<string | undefined, Problem[]>();
  for (const problem of picture.problems) {
    if (!problemsAt.get(problem.node)?.push(problem)) problemsAt.set(problem.node, [problem]);
  }

  return picture.graph.nodes.map((node) => {
    // Edits go by id, so a node that repeats one is only shown, peeping out from under the first.
    const repeats = picture.graph.node(node.id) !== node;
    const id = repeats ? `${flowId(node.id)}:${node.index}` : flowId(node.id);
    const old = lastById.get(id);
    const [x, y] = (picture.positions.get(node.id) ?? [0, 0]).map((at) => (repeats ? at + REPEAT_OFFSET : at));
    const position = old && (old.dragging || (old.position.x === x && old.position.y === y)) ? old.position : undefined;
    const problems = problemsAt.get(node.id) ?? [];
    const problemsKey = problems.map(({ severity, message }) => severity + message).join();
    const data = old?.data.node.values === node.values && old.data.problemsKey === problemsKey ? old.data : undefined;
    const selected = !repeats && selection.has(node.id);
    const className = picture.lit?.has(node.id) ? 'lit' : undefined;
    if (old && position && data && old.selected === selected && old.className === className) return old;

    const face = data?.face ?? faceOf(node, problems);
    return {
      ...old,
      id,
      type: 'job',
      position: position ?? { x: x ?? 0, y: y ?? 0 },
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
}

export function flowLinks(last: readonly FlowLink[], { graph, positions, selection, lit }: Picture): FlowLink[] {
  const lastById = new Map(last.map((link) => [link.id, link]));
  const spotOf = ({ id }: JobNode): Position => positions.get(id) ?? [0, 0];
  return graph.nodes.flatMap((node) =>
    HANDLES.flatMap((handle): FlowLink[] => {
      const from = graph.node(node[handle]);
      if (!from || graph.node(node.id) !== node) return [];
      const end = { to: node.id, handle };
      const old = lastById.get(linkId(end));
      const className = lit?.has(from.id) && lit.has(node.id) ? 'lit' : undefined;
      const selected = selection.length === 0 && old?.selected === true;
      const detour = hasCardBetween(spotOf(from), spotOf(node), positions.values());
      const sameWay = old?.source === flowId(from.id) && old.data?.detour === detour;
      if (sameWay && old.className === className && old.selected === selected) return [old];
      const ariaLabel = `Link from ${from.id} to ${node.id}`;
      return [{ ...flowLink(from.id, end, detour), className, selected, ariaLabel }];
    }),
  );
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

function spokenName({ id, input, values, with: second, muted }: JobNode, face: CardFace): string {
  const inputs = [input, second].filter(Boolean).join(' and ');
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
