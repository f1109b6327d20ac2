import { BaseEdge, getBezierPath, type ConnectionLineComponentProps, type EdgeProps } from '@xyflow/react';
import { memo, useEffect, type ReactElement } from 'react';
import { useStore } from '../../editor/store';
import type { FlowLink, FlowNode } from '../../job-state/elements';
import { pathOf } from '../../job-state/routing';
import { useJob, useLinking, type JobState } from '../../job-state/store';
import { FEATURES } from '../editing/features';
import { dragStartOf, proposalAt, showProposal } from '../editing/linking';

/** Wide enough to drop a node on. */
const HIT_WIDTH = 36;

export const Link = memo(function Link(props: EdgeProps<FlowLink>) {
  const isDropTarget = useJob((state) => state.dropLink === props.id);
  const path = pathOf(props, props.data?.lane);
  const end = props.data && { ...props.data.end, x: props.targetX, y: props.targetY };
  return (
    <>
      <BaseEdge path={path} interactionWidth={HIT_WIDTH} className={isDropTarget ? 'drop-target' : undefined} />
      {FEATURES.map(({ LinkBadge }, index) => LinkBadge && end && <LinkBadge key={index} {...end} />)}
    </>
  );
});

export function DrawnLink(props: ConnectionLineComponentProps<FlowNode>): ReactElement {
  const store = useStore<JobState>();
  const { fromHandle, fromX, fromY, fromPosition, toX, toY, toPosition } = props;
  const refused = useLinking((state) => state.proposal?.refusal !== undefined);
  const { start, handle } = dragStartOf(store.state, fromHandle);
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
