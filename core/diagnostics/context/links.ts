import { entryOf } from '../../catalog/catalog';
import { hasOutput, inputPortsOf } from '../../catalog/ports';
import { mainLinkOf, pathOfHandle, type Handle } from '../../model/links';
import type { JsonPath } from '../../syntax/json';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { treeAt, type JsonDocument } from '../../syntax/json-document';
import { isMuted } from '../../analysis/muted';
import type { Fix } from '../framework/problem';

/** An input that a node has, or must have. */
export interface Link {
  owner: JobNode;
  handle: Handle;
  path: JsonPath;
  text: string | undefined;
  from: JobNode | undefined;
}

/** A muted node passes its main input on, so that one link counts, as long as something takes its rows. */
export function linksOf(graph: Graph): Link[] {
  return graph.nodes.flatMap((owner) => {
    const link = (handle: Handle, text: string | undefined): Link => ({
      owner,
      handle,
      path: pathOfHandle(handle),
      text,
      from: graph.from(text),
    });
    const main = mainLinkOf(owner);
    if (isMuted(owner)) return graph.edgesFrom(owner).length > 0 ? [link(main?.handle ?? 'input', main?.from)] : [];
    // So does a node that is skipped.
    const lacksMain = !main && owner.values.skip_if_false !== undefined;
    return (entryOf(owner.type) ? inputPortsOf(owner) : [])
      .filter(
        ({ need, link: text }) => need === 'required' || (need === 'optional' && (text !== undefined || lacksMain)),
      )
      .map(({ handle, link: text }) => link(handle, text));
  });
}

export const givesRows = (node: JobNode): boolean => hasOutput(node.type);

/** Whether the flow is drawn whole. Where it is not, its shape says nothing, and the broken link is the one fault. */
export function isWhole(graph: Graph): boolean {
  const turn = new Map(graph.order.map((node, index) => [node, index]));
  const isSound = ({ owner, from }: Link): boolean =>
    from !== undefined && givesRows(from) && (turn.get(from) ?? 0) < (turn.get(owner) ?? 0);
  // A node that is linked to nothing at all lies beside the flow, and breaks nothing.
  const isAdrift = ({ owner }: Link): boolean =>
    givesRows(owner) && !('input' in owner.values) && owner.links.length === 0 && graph.consumersOf(owner).length === 0;
  return (
    graph.nodes.every((node) => graph.node(node.id) === node && node.id !== '' && entryOf(node.type)) &&
    linksOf(graph).every((link) => isSound(link) || isAdrift(link))
  );
}

/** Of a link that is written twice the graph has only the last. */
export function hasRepeatedLink({ tree }: JsonDocument): boolean {
  return (treeAt(tree, ['nodes'])?.children ?? []).some(({ children = [] }) =>
    ['input', 'with'].some(
      (handle) => children.filter((property) => property.children?.[0]?.value === handle).length > 1,
    ),
  );
}

/** The nodes whose rows nothing takes. */
export function looseEnds(graph: Graph): JobNode[] {
  return graph.nodes.filter((node) => node.id !== '' && givesRows(node) && graph.consumersOf(node).length === 0);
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
