import { entryOf } from '../../catalog/catalog';
import { HANDLES, type Handle } from '../../model/intent';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { treeAt, type JsonDocument } from '../../syntax/json-document';
import { isMuted } from '../../analysis/muted';
import type { Fix } from '../framework/problem';

/** An input that a node must have, whether or not it has it. */
export interface Link {
  owner: JobNode;
  handle: Handle;
  from: JobNode | undefined;
}

/** A muted node passes its main input on, so that one link counts, as long as something takes its rows. */
export function linksOf(graph: Graph): Link[] {
  return graph.nodes.flatMap((owner) => {
    const needed = isMuted(owner)
      ? Math.min(1, graph.consumersOf(owner).length)
      : (entryOf(owner.type)?.inputs.length ?? 0);
    return HANDLES.slice(0, needed).map((handle) => ({ owner, handle, from: graph.node(owner[handle]) }));
  });
}

export const hasOutput = (node: JobNode): boolean => entryOf(node.type)?.hasOutput ?? true;

/** Whether the flow is drawn whole. Where it is not, its shape says nothing, and the broken link is the one fault. */
export function isWhole(graph: Graph): boolean {
  const turn = new Map(graph.order.map((node, index) => [node, index]));
  const isSound = ({ owner, from }: Link): boolean =>
    from !== undefined && hasOutput(from) && (turn.get(from) ?? 0) < (turn.get(owner) ?? 0);
  // A node that is linked to nothing at all lies beside the flow, and breaks nothing.
  const isAdrift = ({ owner }: Link): boolean =>
    hasOutput(owner) && !('input' in owner.values) && graph.consumersOf(owner).length === 0;
  return (
    graph.nodes.every((node) => graph.node(node.id) === node && node.id !== '' && entryOf(node.type)) &&
    linksOf(graph).every((link) => isSound(link) || isAdrift(link))
  );
}

/** Of a link that is written twice the graph has only the last. */
export function hasRepeatedLink({ tree }: JsonDocument): boolean {
  return (treeAt(tree, ['nodes'])?.children ?? []).some(({ children = [] }) =>
    HANDLES.some((handle) => children.filter((property) => property.children?.[0]?.value === handle).length > 1),
  );
}

/** The nodes whose rows nothing takes. */
export function looseEnds(graph: Graph): JobNode[] {
  return graph.nodes.filter((node) => node.id !== '' && hasOutput(node) && graph.consumersOf(node).length === 0);
}

/** Fixes that feed a node from the loose ends written nearest above it. */
export function connectFixes(graph: Graph, { owner, handle }: Link): Fix[] {
  const distance = (node: JobNode): number => (node.index < owner.index ? owner.index - node.index : node.index);
  return looseEnds(graph)
    .filter((node) => node !== owner)
    .sort((first, second) => distance(first) - distance(second))
    .slice(0, 3)
    .filter((node) => !graph.upstreamOf([node]).includes(owner))
    .map(({ id }) => ({
      title: `Connect "${id}" to it`,
      intents: [{ kind: 'connect', from: id, to: owner.id, handle }],
    }));
}
