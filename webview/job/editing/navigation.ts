/** Moving about the graph by keyboard. These keys belong to the widget, as a list's arrows do. */
import type { FocusEvent, KeyboardEvent } from 'react';
import type { Position } from '../../../core/model/job';
import { DIRECTIONS, neighbourOf } from '../../editor/arrows';
import { announce, closeInspector, focusNode, reveal, select, type Store } from '../../editor/store';
import { nodeAround } from '../../job-state/hit-testing';
import type { JobState } from '../../job-state/store';
import { scrollTo } from '../../job-state/viewport';
import { nudgeSelection } from './graph-edits';
import { aimAtNext, aimAtNode, cancelLink, startOrFinishLink, stopLinking } from './linking';

const NUDGE = 20;

export function onSurfaceKey(store: Store<JobState>, event: KeyboardEvent): void {
  const focused = nodeAround(event.target);
  if (focused === undefined && event.target !== event.currentTarget) return;
  const action = actionFor(store, event, focused);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** The selection follows the keyboard's focus, so that the next key acts on what the user is at. */
export function onSurfaceFocus(store: Store<JobState>, { target }: FocusEvent): void {
  const node = store.state.graph.node(nodeAround(target));
  if (!node) return;
  if (store.state.linking.start !== undefined) return aimAtNode(store, node);
  if (!target.matches(':focus-visible')) return;
  if (!store.state.selection.nodes.includes(node.id)) select(store, [node.id]);
  scrollTo(store, node.id);
}

export function onSurfaceBlur(store: Store<JobState>, { currentTarget, relatedTarget }: FocusEvent): void {
  if (relatedTarget && !currentTarget.contains(relatedTarget)) stopLinking(store);
}

export function selectAll(store: Store<JobState>): void {
  const { positions } = store.state;
  select(store, [...positions.keys()]);
  announce(store, `Selected all ${positions.size} nodes.`);
}

function actionFor(
  store: Store<JobState>,
  event: KeyboardEvent,
  focused: string | undefined,
): (() => void) | undefined {
  const { key, shiftKey, altKey } = event;
  const direction = DIRECTIONS[key];
  if (altKey) return undefined;
  if (event.ctrlKey || event.metaKey) {
    if (direction && focused !== undefined) return () => nudge(store, focused, direction);
    return key === 'a' ? () => selectAll(store) : undefined;
  }
  const linking = store.state.linking.start !== undefined;
  if (direction) return () => moveFocus(store, focused, direction, shiftKey && !linking);
  if (linking)
    return {
      Tab: () => aimAtNext(store, shiftKey ? -1 : 1),
      Enter: () => startOrFinishLink(store),
      Escape: () => cancelLink(store),
    }[key];
  if (key === 'Enter' && focused !== undefined) return () => reveal(store, focused, []);
  return key === 'Escape' ? () => dismiss(store, focused) : undefined;
}

function nudge(store: Store<JobState>, focused: string, [dx, dy]: Position): void {
  if (!store.state.selection.nodes.includes(focused)) select(store, [focused]);
  nudgeSelection(store, [dx * NUDGE, dy * NUDGE]);
  scrollTo(store, focused);
}

/** One Escape narrows the selection to the focused node, the next closes the inspector. */
function dismiss(store: Store<JobState>, focused: string | undefined): void {
  const selection = store.state.selection.nodes;
  if (selection.length <= 1) closeInspector(store);
  select(store, focused === undefined ? [] : [focused]);
}

function moveFocus(store: Store<JobState>, focused: string | undefined, direction: Position, extend: boolean): void {
  const { positions } = store.state;
  const next = focused === undefined ? [...positions.keys()][0] : neighbourOf(focused, direction, positions);
  if (next === undefined) return;
  const selection = store.state.selection.nodes;
  if (store.state.linking.start === undefined) select(store, extend ? [...new Set([...selection, next])] : [next]);
  focusNode(store, next);
}
