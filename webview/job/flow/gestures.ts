/** What the mouse does on the canvas. */
import type { OnConnectEnd, OnNodeDrag, ReactFlowProps } from '@xyflow/react';
import type { MouseEvent as ReactMouseEvent } from 'react';
import { HANDLES } from '../../../core/model/intent';
import { NODE_HEIGHT } from '../../../core/layout/spots';
import { closeInspector, inspect, reveal, useEditor } from '../../editor/store';
import { editGraph } from '../editing/graph-edits';
import { pickNodeToAdd } from '../editing/pickers';
import { canSplice, intentsToSplice } from '../../job-state/placing';
import { useJob } from '../../job-state/store';
import type { FlowLink, FlowNode } from '../../job-state/elements';
import { changeLinks, changeNodes, linkAt, redraw, selectOnlyLink, useFlow } from '../../job-state/flow-store';
import { link, proposalAt, startOrFinishLink, stopLinking, useLinking } from '../editing/linking';
import { snapped, spotAt } from '../../job-state/viewport';

const pointOf = (event: MouseEvent | TouchEvent | ReactMouseEvent): { x: number; y: number } => {
  const { clientX = 0, clientY = 0 } = 'changedTouches' in event ? (event.changedTouches[0] ?? {}) : event;
  return { x: clientX, y: clientY };
};

const isOnPane = ({ target }: { target: EventTarget | null }): boolean =>
  target instanceof Element && target.matches('.react-flow__pane');

/** Only a node with no links is spliced in, so that arranging a job never changes what it does. */
function linkToSpliceInto(event: MouseEvent | TouchEvent, dragged: readonly FlowNode[]): FlowLink | undefined {
  const { graph } = useJob.getState();
  const node = dragged.length === 1 ? graph.node(dragged[0]?.data.node.id) : undefined;
  if (!node || !canSplice(node.type) || node.input !== undefined || graph.consumersOf(node).length > 0)
    return undefined;
  const { x, y } = pointOf(event);
  return linkAt(x, y);
}

const onNodeDragStop: OnNodeDrag<FlowNode> = (event, { data }, dragged) => {
  const into = linkToSpliceInto(event, dragged)?.data?.end;
  const positions = dragged.map(({ data, position }) => [data.node.id, [position.x, position.y]] as const);
  useFlow.setState({ dragging: false, dropLink: undefined });
  editGraph(
    ...(into ? intentsToSplice(useJob.getState(), data.node.id, into) : [{ kind: 'move', positions } as const]),
  );
  redraw();
};

const onConnectEnd: OnConnectEnd = (event, { fromNode, fromHandle, to }) => {
  stopLinking();
  const start = useFlow.getState().nodes.find(({ id }) => id === fromNode?.id)?.data.node.id;
  if (start === undefined || !to) return;
  const handle = HANDLES.find((name) => name === fromHandle?.id);
  const proposal = proposalAt(start, handle, to);
  if (proposal) link(proposal);
  else if (!handle && isOnPane(event)) {
    pickNodeToAdd({ kind: 'at', position: snapped([to.x, to.y - NODE_HEIGHT / 2]), input: start }, pointOf(event));
  }
};

export const GESTURES: ReactFlowProps<FlowNode, FlowLink> = {
  onNodesChange: changeNodes,
  onEdgesChange: changeLinks,
  onNodeDragStart: () => useFlow.setState({ dragging: true }),
  onNodeDrag(event, _, dragged) {
    const dropLink = linkToSpliceInto(event, dragged)?.id;
    if (dropLink !== useFlow.getState().dropLink) useFlow.setState({ dropLink });
  },
  onNodeDragStop,
  onConnectEnd,
  // Links are made in `onConnectEnd`, which knows more targets than React Flow's handles.
  isValidConnection: () => false,
  onNodeClick({ ctrlKey, metaKey, shiftKey }, { data }) {
    if (useLinking.getState().start !== undefined) startOrFinishLink();
    else if (!ctrlKey && !metaKey && !shiftKey) inspect(data.node.id);
  },
  onNodeDoubleClick: (_, { data }) => reveal(data.node.id, []),
  onPaneClick() {
    stopLinking();
    closeInspector();
  },
  onEdgeClick({ clientX, clientY, ctrlKey, metaKey }, { id }) {
    closeInspector();
    if (!ctrlKey && !metaKey) selectOnlyLink(linkAt(clientX, clientY)?.id ?? id);
  },
  onDoubleClick(event) {
    if (!isOnPane(event) || useEditor.getState().readOnly) return;
    pickNodeToAdd({ kind: 'at', position: spotAt(pointOf(event)) }, pointOf(event));
  },
};
