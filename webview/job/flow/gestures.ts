/** What the mouse does on the canvas. */
import type { NodeChangeset, OnConnectEnd, ReactFlowProps } from '@xyflow/react';
import type { MouseEvent as ReactMouseEvent } from 'react';
import { NODE_HEIGHT } from '../../../core/layout/spots';
import { selecting } from '../../editor/selection';
import { closeInspector, inspect, reveal, select, type Store } from '../../editor/store';
import { editGraph } from '../../job-state/document';
import { linkEndOf, linkId, nodeIdOf, type FlowLink, type FlowNode } from '../../job-state/elements';
import { linkAt } from '../../job-state/hit-testing';
import { canSplice, intentsToSplice, type LinkEnd } from '../../job-state/placing';
import type { JobState } from '../../job-state/store';
import { snapped, spotAt } from '../../job-state/viewport';
import { dragStartOf, link, proposalAt, startOrFinishLink, stopLinking } from '../editing/linking';
import { pickNodeToAdd } from '../editing/pickers';

const pointOf = (event: MouseEvent | TouchEvent | ReactMouseEvent): { x: number; y: number } => {
  const { clientX = 0, clientY = 0 } = 'changedTouches' in event ? (event.changedTouches[0] ?? {}) : event;
  return { x: clientX, y: clientY };
};

const isOnPane = ({ target }: { target: EventTarget | null }): boolean =>
  target instanceof Element && target.matches('.react-flow__pane');

/** Only a node with no links is spliced in, so that arranging a job never changes what it does. */
function linkToSpliceInto(
  store: Store<JobState>,
  event: MouseEvent | TouchEvent,
  dragged: readonly FlowNode[],
): LinkEnd | undefined {
  const { graph } = store.state;
  const node = dragged.length === 1 ? graph.node(dragged[0]?.data.node.id) : undefined;
  if (!node || !canSplice(node.type) || node.input !== undefined || graph.consumersOf(node).length > 0)
    return undefined;
  const { x, y } = pointOf(event);
  return linkAt(x, y);
}

/** React Flow only says what the user did. What it draws next is derived from the store. */
function takeNodeChanges(store: Store<JobState>, changes: NodeChangeset<FlowNode>): void {
  const { sizes, dragged, selection, positions } = store.state;
  const measured = changes
    .getByType('dimensions')
    .flatMap(({ id, dimensions }) => (dimensions ? [[id, dimensions] as const] : []));
  const moved = changes
    .getByType('position')
    .flatMap(({ id, position, dragging }) => (dragging && position ? [[id, position] as const] : []));
  const clicked = new Map(changes.getByType('select').map(({ id, selected }) => [nodeIdOf(id), selected]));
  if (measured.length > 0) store.set({ sizes: new Map([...sizes, ...measured]) });
  if (moved.length > 0) store.set({ dragged: new Map([...dragged, ...moved]) });
  if (clicked.size > 0)
    select(
      store,
      [...positions.keys()].filter((id) => clicked.get(id) ?? selection.nodes.includes(id)),
    );
}

function dropNodes(
  store: Store<JobState>,
  event: MouseEvent | TouchEvent,
  id: string,
  dragged: readonly FlowNode[],
): void {
  const into = linkToSpliceInto(store, event, dragged);
  const positions = dragged.map(({ data, position }) => [data.node.id, [position.x, position.y]] as const);
  editGraph(store, ...(into ? intentsToSplice(store.state, id, into) : [{ kind: 'move', positions } as const]));
  store.set({ dragged: new Map(), dropLink: undefined });
}

function dropLink(
  store: Store<JobState>,
  event: MouseEvent | TouchEvent,
  { fromHandle, to }: Parameters<OnConnectEnd>[1],
): void {
  stopLinking(store);
  if (!fromHandle || !to) return;
  const { start, handle } = dragStartOf(store.state, fromHandle);
  const proposal = proposalAt(store, start, handle, to);
  if (proposal) link(store, proposal);
  else if (!handle && isOnPane(event)) {
    pickNodeToAdd(
      store,
      { kind: 'at', position: snapped([to.x, to.y - NODE_HEIGHT / 2]), input: start },
      pointOf(event),
    );
  }
}

function clickLink(
  store: Store<JobState>,
  { clientX, clientY, ctrlKey, metaKey }: ReactMouseEvent,
  clicked: string,
): void {
  const { selection } = store.state;
  const id = linkId(linkAt(clientX, clientY) ?? linkEndOf(clicked));
  const toggled = selection.links.includes(id)
    ? selection.links.filter((other) => other !== id)
    : [...selection.links, id];
  store.set({ selection: selecting(selection, [], ctrlKey || metaKey ? toggled : [id]) });
  closeInspector(store);
}

export function gestures(store: Store<JobState>): ReactFlowProps<FlowNode, FlowLink> {
  return {
    onNodesChange: (changes) => takeNodeChanges(store, changes),
    onNodeDrag(event, _, dragged) {
      const into = linkToSpliceInto(store, event, dragged);
      const id = into && linkId(into);
      if (id !== store.state.dropLink) store.set({ dropLink: id });
    },
    onNodeDragStop: (event, { data }, dragged) => dropNodes(store, event, data.node.id, dragged),
    onConnectEnd: (event, connection) => dropLink(store, event, connection),
    // Links are made in `onConnectEnd`, which knows more targets than React Flow's handles.
    isValidConnection: () => false,
    onNodeClick({ ctrlKey, metaKey, shiftKey }, { data }) {
      if (store.state.linking.start !== undefined) startOrFinishLink(store);
      else if (!ctrlKey && !metaKey && !shiftKey) inspect(store, data.node.id);
    },
    onNodeDoubleClick: (_, { data }) => reveal(store, data.node.id, []),
    onPaneClick() {
      select(store, []);
      stopLinking(store);
      closeInspector(store);
    },
    onEdgeClick: (event, { id }) => clickLink(store, event, id),
    onDoubleClick(event) {
      if (!isOnPane(event) || store.state.readOnly) return;
      pickNodeToAdd(store, { kind: 'at', position: spotAt(store, pointOf(event)) }, pointOf(event));
    },
    onMoveEnd: (_, viewport) => store.host.remember('viewport', viewport),
  };
}
