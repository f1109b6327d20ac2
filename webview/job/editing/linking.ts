/** A link while it is being drawn, by mouse or by keyboard. */
import type { XYPosition } from '@xyflow/react';
import { create } from 'zustand';
import { entryOf } from '../../../core/catalog/catalog';
import { HANDLES, type Handle } from '../../../core/model/intent';
import { linkRefusal } from '../../../core/edit/links';
import type { JobNode } from '../../../core/model/job';
import { NODE_HEIGHT, NODE_WIDTH } from '../../../core/layout/spots';
import { announce, focusNode, select, useEditor } from '../../editor/store';
import { editGraph } from './graph-edits';
import { freeHandle, hasOutput, inputCount, type LinkEnd } from '../../job-state/placing';
import { useJob } from '../../job-state/store';
import { nodeAround } from '../../job-state/flow-store';

export interface Proposal extends LinkEnd {
  from: string;
  /** The node that the user points at, which is `from` for a link drawn backwards. */
  over: string;
  refusal: string | undefined;
}

interface LinkingState {
  /** The node that a link by keyboard starts from. */
  start: string | undefined;
  proposal: Proposal | undefined;
}

/** How far outside a card the pointer still counts as on it, so that its handles do. */
const HANDLE_REACH = 18;

export const useLinking = create<LinkingState>(() => ({ start: undefined, proposal: undefined }));

export function propose(from: string, end: LinkEnd, over = end.to): Proposal {
  return { from, ...end, over, refusal: linkRefusal(useJob.getState().graph, from, end.to, end.handle) };
}

export function showProposal(proposal: Proposal | undefined): void {
  if (JSON.stringify(proposal) !== JSON.stringify(useLinking.getState().proposal)) useLinking.setState({ proposal });
}

export function link({ from, to, handle, refusal }: Proposal): boolean {
  if (refusal) announce(refusal, { visible: true });
  if (refusal || !editGraph({ kind: 'connect', from, to, handle })) return false;
  announce(`Linked ${from} to ${nameOfEnd({ to, handle })}.`);
  return true;
}

export function nameOfEnd({ to, handle }: LinkEnd): string {
  const labels = entryOf(useJob.getState().graph.node(to)?.type ?? '')?.inputs ?? [];
  return labels.length > 1 ? `${to} (${labels[HANDLES.indexOf(handle)]})` : to;
}

/** Every place where a link from this node could be aimed, starting with the node that follows it in the file. */
export function endsAfter(from: string): LinkEnd[] {
  const { graph } = useJob.getState();
  const nodes = graph.nodes.filter((node) => graph.node(node.id) === node);
  const start = nodes.findIndex(({ id }) => id === from);
  return [...nodes.slice(start + 1), ...nodes.slice(0, start)].flatMap((node) =>
    HANDLES.slice(0, Math.max(1, inputCount(node.type))).map((handle) => ({ to: node.id, handle })),
  );
}

/** A whole card takes a link, at a free input unless the pointer is by one. `handle` is set for a drag from an input. */
export function proposalAt(start: string, handle: Handle | undefined, point: XYPosition): Proposal | undefined {
  const { graph, positions } = useJob.getState();
  const under = [...positions].findLast(([id, [x, y]]) => {
    // The handle that the drag began at is not yet a link to its own node.
    const reach = id === start ? -HANDLE_REACH : HANDLE_REACH;
    const across = point.x >= x - reach && point.x <= x + NODE_WIDTH + reach;
    return across && point.y >= y && point.y <= y + NODE_HEIGHT + reach;
  });
  const node = graph.node(under?.[0]);
  if (!under || !node) return undefined;
  if (handle) return propose(node.id, { to: start, handle }, node.id);
  const [left, top] = under[1];
  const bySecond = inputCount(node.type) > 1 && point.y > top + NODE_HEIGHT - HANDLE_REACH;
  const nearest = bySecond ? 'with' : point.x < left + HANDLE_REACH ? 'input' : undefined;
  return propose(start, { to: node.id, handle: nearest ?? freeHandle(node) ?? 'input' });
}

/** The C key: starts a link at the focused node, or ends it there. */
export function startOrFinishLink(): void {
  const { start, proposal } = useLinking.getState();
  if (start === undefined) return startLink();
  if (!link(proposal ?? propose(start, { to: start, handle: 'input' })) || !proposal) return;
  stopLinking();
  select([proposal.to]);
}

export function aimAtNext(delta: 1 | -1): void {
  const { start, proposal } = useLinking.getState();
  if (start === undefined) return;
  const ends = endsAfter(start);
  const current = ends.findIndex(({ to, handle }) => to === proposal?.to && handle === proposal.handle);
  const end = ends.at(delta === 1 ? (current + 1) % ends.length : Math.max(current, 0) - 1);
  if (end) aim(start, end);
}

/** Follows the focus, wherever the arrows or a click put it. */
export function aimAtNode(node: JobNode): void {
  const { start, proposal } = useLinking.getState();
  if (start === undefined || proposal?.to === node.id) return;
  if (start === node.id) showProposal(undefined);
  else aim(start, { to: node.id, handle: freeHandle(node) ?? 'input' });
}

export function stopLinking(): void {
  useLinking.setState({ start: undefined, proposal: undefined });
}

export function cancelLink(): void {
  const { start } = useLinking.getState();
  stopLinking();
  if (start !== undefined) focusNode(start);
  announce('The link was cancelled.');
}

function startLink(): void {
  const { selection, readOnly } = useEditor.getState();
  const node = useJob.getState().graph.node(nodeAround(document.activeElement) ?? selection[0]);
  if (readOnly) return;
  if (!node) return announce('Focus the node that the link starts from, then press C.', { visible: true });
  if (!hasOutput(node.type)) return announce(`"${node.id}" has no output.`, { visible: true });
  useLinking.setState({ start: node.id, proposal: undefined });
  focusNode(node.id);
  announce(`Linking from ${node.id}. Tab to the target, then press C. Escape cancels.`);
}

function aim(start: string, end: LinkEnd): void {
  const proposal = propose(start, end);
  showProposal(proposal);
  focusNode(end.to);
  announce(proposal.refusal ?? `Press C to link to ${nameOfEnd(end)}.`);
}
