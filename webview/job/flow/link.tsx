import {
  BaseEdge,
  getBezierPath,
  getSmoothStepPath,
  type ConnectionLineComponentProps,
  type EdgeProps,
} from '@xyflow/react';
import { memo, useEffect, type ReactElement } from 'react';
import { useStore } from '../../editor/store';
import type { FlowLink, FlowNode } from '../../job-state/elements';
import { detourPath, laneBack } from '../../job-state/routing';
import { useJob, useLinking, type JobState } from '../../job-state/store';
import { proposalAt, showProposal } from '../editing/linking';

/** Wide enough to drop a node on. */
const HIT_WIDTH = 36;

export const Link = memo(function Link(props: EdgeProps<FlowLink>) {
  const isDropTarget = useJob((state) => state.dropLink === props.id);
  const fromBelow = props.targetHandleId !== 'input';
  const detour = props.data?.detour ? detourPath(props, fromBelow) : undefined;
  const path = detour ?? (props.targetX < props.sourceX && !fromBelow ? backwardPath(props) : getBezierPath(props)[0]);
  return <BaseEdge path={path} interactionWidth={HIT_WIDTH} className={isDropTarget ? 'drop-target' : undefined} />;
});

/** A curve that leads back to the left would cut across the cards at its ends. */
function backwardPath(props: EdgeProps<FlowLink>): string {
  return getSmoothStepPath({ ...props, borderRadius: 16, centerY: laneBack(props) })[0];
}

export function DrawnLink(props: ConnectionLineComponentProps<FlowNode>): ReactElement {
  const store = useStore<JobState>();
  const { fromNode, fromHandle, fromX, fromY, fromPosition, toX, toY, toPosition } = props;
  const refused = useLinking((state) => state.proposal?.refusal !== undefined);
  const start = fromNode.data.node.id;
  const handle = fromHandle.type === 'target' ? (fromHandle.id ?? undefined) : undefined;
  useEffect(
    () => showProposal(store, proposalAt(store, start, handle, { x: toX, y: toY })),
    [store, start, handle, toX, toY],
  );
  const [path] = getBezierPath({
    sourceX: fromX,
    sourceY: fromY,
    sourcePosition: fromPosition,
    targetX: toX,
    targetY: toY,
    targetPosition: toPosition,
  });
  return <path d={path} className={refused ? 'drawn-link refused' : 'drawn-link'} />;
}
