/** Moving about the graph by keyboard. These keys belong to the widget, as a list's arrows do. */
import type { FocusEvent, KeyboardEvent } from 'react';
import type { Position } from '../../../core/model/job';
import { announce, closeInspector, focusNode, reveal, select, useEditor } from '../../editor/store';
import { nudgeSelection } from './graph-edits';
import { useJob } from '../../job-state/store';
import { nodeAround } from '../../job-state/flow-store';
import { aimAtNext, aimAtNode, cancelLink, startOrFinishLink, stopLinking, useLinking } from './linking';
import { scrollTo } from '../../job-state/viewport';

const DIRECTIONS: Record<string, Position> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const NUDGE = 20;

export function onSurfaceKey(event: KeyboardEvent): void {
  const focused = nodeAround(event.target);
  if (focused === undefined && event.target !== event.currentTarget) return;
  const action = actionFor(event, focused);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** The selection follows the keyboard's focus, so that the next key acts on what the user is at. */
export function onSurfaceFocus({ target }: FocusEvent): void {
  const node = useJob.getState().graph.node(nodeAround(target));
  if (!node) return;
  if (useLinking.getState().start !== undefined) return aimAtNode(node);
  if (!target.matches(':focus-visible')) return;
  if (!useEditor.getState().selection.includes(node.id)) select([node.id]);
  scrollTo(node.id);
}

export function onSurfaceBlur({ currentTarget, relatedTarget }: FocusEvent): void {
  if (relatedTarget && !currentTarget.contains(relatedTarget)) stopLinking();
}

export function selectAll(): void {
  const { positions } = useJob.getState();
  select([...positions.keys()]);
  announce(`Selected all ${positions.size} nodes.`);
}

function actionFor(event: KeyboardEvent, focused: string | undefined): (() => void) | undefined {
  const { key, shiftKey, altKey } = event;
  const direction = DIRECTIONS[key];
  if (altKey) return undefined;
  if (event.ctrlKey || event.metaKey) {
    if (direction && focused !== undefined) return () => nudge(focused, direction);
    return key === 'a' ? selectAll : undefined;
  }
  const linking = useLinking.getState().start !== undefined;
  if (direction) return () => moveFocus(focused, direction, shiftKey && !linking);
  if (linking) return { Tab: () => aimAtNext(shiftKey ? -1 : 1), Enter: startOrFinishLink, Escape: cancelLink }[key];
  if (key === 'Enter' && focused !== undefined) return () => reveal(focused, []);
  return key === 'Escape' ? () => dismiss(focused) : undefined;
}

function nudge(focused: string, [dx, dy]: Position): void {
  if (!useEditor.getState().selection.includes(focused)) select([focused]);
  nudgeSelection([dx * NUDGE, dy * NUDGE]);
  scrollTo(focused);
}

/** One Escape narrows the selection to the focused node, the next closes the inspector. */
function dismiss(focused: string | undefined): void {
  const { selection } = useEditor.getState();
  if (selection.length <= 1) closeInspector();
  select(focused === undefined ? [] : [focused]);
}

function moveFocus(focused: string | undefined, direction: Position, extend: boolean): void {
  const { positions } = useJob.getState();
  const next = focused === undefined ? [...positions.keys()][0] : neighbourOf(focused, direction, positions);
  if (next === undefined) return;
  const { selection } = useEditor.getState();
  if (useLinking.getState().start === undefined) select(extend ? [...new Set([...selection, next])] : [next]);
  focusNode(next);
}

/** The nearest node that way. Straying to the side counts for more than distance, so a row is followed to its end. */
function neighbourOf(id: string, [dx, dy]: Position, positions: ReadonlyMap<string, Position>): string | undefined {
  const [fromX, fromY] = positions.get(id) ?? [0, 0];
  let best: { id: string; cost: number } | undefined;
  for (const [other, [x, y]] of positions) {
    const ahead = (x - fromX) * dx + (y - fromY) * dy;
    const cost = ahead + 3 * Math.abs((x - fromX) * dy + (y - fromY) * dx);
    if (ahead > 0 && (!best || cost < best.cost)) best = { id: other, cost };
  }
  return best?.id;
}
