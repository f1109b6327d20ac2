/** A link while it is being drawn, by mouse or by keyboard. */
import type { XYPosition } from '@xyflow/react';
import { hasOutput, inputPortsOf, outputPortsOf, takesInput } from '../../../core/catalog/ports';
import { linkRefusal } from '../../../core/edit/links';
import { cardOf, heightOf, PORT_PITCH, type PortPlace } from '../../../core/layout/cards';
import { NODE_WIDTH } from '../../../core/layout/spots';
import type { Handle } from '../../../core/model/links';
import type { JobNode } from '../../../core/model/job';
import { announce, focusNode, select, update, type Store } from '../../editor/store';
import { editGraph } from '../../job-state/document';
import { nodeIdOf, outputId } from '../../job-state/elements';
import { nodeAround } from '../../job-state/hit-testing';
import { freeHandle, type LinkEnd } from '../../job-state/placing';
import type { JobState, LinkProposal } from '../../job-state/store';

/** How far outside a card the pointer still counts as on it, so that its handles do. */
const HANDLE_REACH = 18;

export function propose(store: Store<JobState>, from: string, end: LinkEnd, over = end.to): LinkProposal {
  return { from, ...end, over, refusal: linkRefusal(store.state.graph, from, end.to, end.handle) };
}

export function showProposal(store: Store<JobState>, proposal: LinkProposal | undefined): void {
  if (JSON.stringify(proposal) !== JSON.stringify(store.state.linking.proposal)) update(store, 'linking', { proposal });
}

export function link(store: Store<JobState>, { from, to, handle, refusal }: LinkProposal): boolean {
  if (refusal) announce(store, refusal, { visible: true });
  if (refusal || !editGraph(store, { kind: 'connect', from, to, handle })) return false;
  announce(store, `Linked ${from} to ${nameOfEnd(store, { to, handle })}.`);
  return true;
}

export function nameOfEnd(store: Store<JobState>, { to, handle }: LinkEnd): string {
  const node = store.state.graph.node(to);
  const ports = node ? inputPortsOf(node) : [];
  const label = ports.length > 1 ? ports.find((port) => port.handle === handle)?.label : undefined;
  return label === undefined || label === 'Input' ? to : `${to} (${label})`;
}

/** Every place where a link from this output could be aimed, starting with the node that follows it in the file. */
export function endsAfter(store: Store<JobState>, from: string): LinkEnd[] {
  const { graph } = store.state;
  const nodes = graph.nodes.filter((node) => graph.node(node.id) === node);
  const start = nodes.findIndex((node) => node === graph.from(from));
  return [...nodes.slice(start + 1), ...nodes.slice(0, start)].flatMap((node) =>
    (takesInput(node.type) ? inputPortsOf(node) : [{ handle: 'input' }]).map(({ handle }) => ({ to: node.id, handle })),
  );
}

/** Where a drag began: the link of an output, or a node and the handle of its input. */
export function dragStartOf(
  { graph }: JobState,
  from: { nodeId: string; type: string; id?: string | null },
): { start: string; handle?: Handle } {
  const start = nodeIdOf(from.nodeId);
  if (from.type === 'target') return { start, handle: nodeIdOf(from.id ?? '') };
  const node = graph.node(start);
  const output = node && outputPortsOf(node, graph).find(({ port }) => outputId(port) === from.id);
  return { start: output?.link ?? start };
}

/** A whole card takes a link, at a free input unless the pointer is by a port. `handle` is set for a drag from an input. */
export function proposalAt(
  store: Store<JobState>,
  start: string,
  handle: Handle | undefined,
  point: XYPosition,
): LinkProposal | undefined {
  const { graph, positions } = store.state;
  const under = [...positions].findLast(([id, [x, y]]) => {
    // The handle that the drag began at is not yet a link to its own node.
    const reach = id === graph.from(start)?.id ? -HANDLE_REACH : HANDLE_REACH;
    const across = point.x >= x - reach && point.x <= x + NODE_WIDTH + reach;
    return across && point.y >= y && point.y <= y + heightOf(graph, id) + reach;
  });
  const node = graph.node(under?.[0]);
  if (!under || !node) return undefined;
  const [left, top] = under[1];
  const { inputs, outputs } = cardOf(graph, node);
  if (handle) {
    const output = portAt(outputs, left + NODE_WIDTH - point.x, point.y - top);
    return propose(store, output?.link ?? node.id, { to: start, handle }, node.id);
  }
  const input = portAt(inputs, point.x - left, point.y - top);
  return propose(store, start, { to: node.id, handle: input?.handle ?? freeHandle(node) ?? 'input' });
}

/** `inward` is from the ports' side of the card, and `down` from its top. */
function portAt<Port extends PortPlace>(ports: readonly Port[], inward: number, down: number): Port | undefined {
  const isLevel = ({ place, y }: Port): boolean => {
    if (place === 'edge') return down > y - PORT_PITCH / 2 && inward < NODE_WIDTH / 4;
    return place === 'row' ? Math.abs(down - y) <= PORT_PITCH / 2 : inward < HANDLE_REACH && down < y + PORT_PITCH;
  };
  return ports.findLast(isLevel);
}

/** The C key: starts a link at the focused node, moves its start to that node's next output, or ends it. */
export function startOrFinishLink(store: Store<JobState>): void {
  const { start, proposal } = store.state.linking;
  if (start === undefined) return startLink(store);
  const next = proposal ? undefined : nextOutput(store, start);
  if (next !== undefined) return startFrom(store, next);
  if (!link(store, proposal ?? propose(store, start, { to: start, handle: 'input' })) || !proposal) return;
  stopLinking(store);
  select(store, [proposal.to]);
}

/** Undefined where the node has no other. */
export function nextOutput(store: Store<JobState>, current: string): string | undefined {
  const node = store.state.graph.from(current);
  const links = node ? outputPortsOf(node).map((output) => output.link) : [];
  return links.length > 1 ? links[(links.indexOf(current) + 1) % links.length] : undefined;
}

export function aimAtNext(store: Store<JobState>, delta: 1 | -1): void {
  const { start, proposal } = store.state.linking;
  if (start === undefined) return;
  const ends = endsAfter(store, start);
  const current = ends.findIndex(({ to, handle }) => to === proposal?.to && handle === proposal.handle);
  const end = ends.at(delta === 1 ? (current + 1) % ends.length : Math.max(current, 0) - 1);
  if (end) aim(store, start, end);
}

/** Follows the focus, wherever the arrows or a click put it. */
export function aimAtNode(store: Store<JobState>, node: JobNode): void {
  const { start, proposal } = store.state.linking;
  if (start === undefined || proposal?.to === node.id) return;
  if (store.state.graph.from(start) === node) showProposal(store, undefined);
  else aim(store, start, { to: node.id, handle: freeHandle(node) ?? 'input' });
}

export function stopLinking(store: Store<JobState>): void {
  update(store, 'linking', { start: undefined, proposal: undefined });
}

export function cancelLink(store: Store<JobState>): void {
  const { start } = store.state.linking;
  stopLinking(store);
  const node = store.state.graph.from(start);
  if (node) focusNode(store, node.id);
  announce(store, 'The link was cancelled.');
}

function startLink(store: Store<JobState>): void {
  const { selection, readOnly } = store.state;
  const node = store.state.graph.node(nodeAround(document.activeElement) ?? selection.nodes[0]);
  if (readOnly) return;
  if (!node) return announce(store, 'Focus the node that the link starts from, then press C.', { visible: true });
  if (!hasOutput(node.type)) return announce(store, `"${node.id}" has no output.`, { visible: true });
  startFrom(store, node.id);
  focusNode(store, node.id);
}

function startFrom(store: Store<JobState>, start: string): void {
  const next = nextOutput(store, start);
  const other = next === undefined ? '' : ` Or press C now to link from ${next}.`;
  update(store, 'linking', { start, proposal: undefined });
  announce(store, `Linking from ${start}. Tab to the target, then press C.${other} Escape cancels.`);
}

function aim(store: Store<JobState>, start: string, end: LinkEnd): void {
  const proposal = propose(store, start, end);
  showProposal(store, proposal);
  focusNode(store, end.to);
  announce(store, proposal.refusal ?? `Press C to link to ${nameOfEnd(store, end)}.`);
}
