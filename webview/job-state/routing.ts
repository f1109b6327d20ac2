/** A link that ran under a card would seem to start or end there, so it goes round by the gap between two rows. */
import { getBezierPath, getSmoothStepPath, type EdgeProps } from '@xyflow/react';
import { cardOf, heightOf } from '../../core/layout/cards';
import { NODE_HEIGHT, NODE_WIDTH } from '../../core/layout/spots';
import type { Edge } from '../../core/model/graph';
import type { Scene } from './placing';

/** How far a link keeps from a card that it passes. */
const MARGIN = 18;
const BEND = 40;

/** How far below its start a link runs on its way round, or undefined where it can go straight. */
export function laneOf({ graph, positions }: Scene, { source, to }: Pick<Edge, 'source' | 'to'>): number | undefined {
  const [fromX, fromY] = positions.get(source.node.id) ?? [0, 0];
  const [toX, toY] = positions.get(to.id) ?? [0, 0];
  const start = fromY + (cardOf(graph, source.node).outputs.find(({ port }) => port === source.port)?.y ?? 0);
  const fromBottom = fromY + heightOf(graph, source.node.id);
  if (toX < fromX + NODE_WIDTH) {
    const lane = toY > fromBottom + MARGIN ? toY - MARGIN : toY + heightOf(graph, to.id) + MARGIN;
    return lane - start;
  }
  if (toX < fromX + 2 * NODE_WIDTH) return undefined;

  const [top, bottom] = [Math.min(fromY, toY) - NODE_HEIGHT / 2, Math.max(fromY, toY) + NODE_HEIGHT / 2];
  let lane: number | undefined;
  for (const [id, [x, y]] of positions) {
    if (x < fromX + NODE_WIDTH || x > toX - NODE_WIDTH || y <= top || y >= bottom) continue;
    lane ??= fromY + NODE_HEIGHT;
    if (y < fromY + NODE_HEIGHT) lane = Math.max(lane, y + heightOf(graph, id));
  }
  if (lane === undefined) return undefined;
  return (toY < fromY - NODE_HEIGHT ? fromY - MARGIN : lane + MARGIN) - start;
}

/** A link's SVG path. */
export function pathOf(ends: Omit<EdgeProps, 'data' | 'type'>, lane: number | undefined): string {
  const { sourceX, sourceY, targetX, targetY } = ends;
  const y = lane === undefined ? undefined : sourceY + lane;
  // A curve that leads back to the left would cut across the cards at its ends.
  if (targetX < sourceX) return getSmoothStepPath({ ...ends, borderRadius: 16, centerY: y })[0];
  if (y === undefined || targetX - sourceX < NODE_WIDTH) return getBezierPath(ends)[0];
  const out = `M${sourceX},${sourceY} C${sourceX + BEND},${sourceY} ${sourceX},${y} ${sourceX + BEND},${y}`;
  return `${out} H${targetX - BEND} C${targetX},${y} ${targetX - BEND},${targetY} ${targetX},${targetY}`;
}
