/** A link that ran under a card would seem to start or end there, so it goes round by the gap between two rows. */
import type { Position } from '../../core/model/job';
import { NODE_HEIGHT, NODE_WIDTH, ROW_PITCH } from '../../core/layout/spots';

const HALF_GAP = (ROW_PITCH - NODE_HEIGHT) / 2;
const BEND = 40;

interface Ends {
  sourceX: number;
  sourceY: number;
  targetX: number;
  targetY: number;
}

export function hasCardBetween(from: Position, to: Position, cards: Iterable<Position>): boolean {
  const [left, right] = [from[0] + NODE_WIDTH, to[0] - NODE_WIDTH];
  if (right < left) return false;
  const top = Math.min(from[1], to[1]) - NODE_HEIGHT / 2;
  const bottom = Math.max(from[1], to[1]) + NODE_HEIGHT / 2;
  for (const [x, y] of cards) if (x >= left && x <= right && y > top && y < bottom) return true;
  return false;
}

/** An SVG path, or undefined where the ends are too close for one. `fromBelow` is for an input on a lower edge. */
export function detourPath({ sourceX, sourceY, targetX, targetY }: Ends, fromBelow: boolean): string | undefined {
  if (targetX - sourceX < NODE_WIDTH) return undefined;
  const side = targetY < sourceY - NODE_HEIGHT ? -1 : 1;
  const lane = fromBelow ? targetY + HALF_GAP : sourceY + side * (NODE_HEIGHT / 2 + HALF_GAP);
  const out = `M${sourceX},${sourceY} C${sourceX + BEND},${sourceY} ${sourceX},${lane} ${sourceX + BEND},${lane}`;
  const bend = fromBelow ? `Q${targetX},${lane}` : `C${targetX},${lane} ${targetX - BEND},${targetY}`;
  return `${out} H${targetX - BEND} ${bend} ${targetX},${targetY}`;
}

/** The height at which a link runs back to the left: in the gap above its target's row, or else under that row. */
export function laneBack({ sourceY, targetY }: Ends): number {
  const side = targetY > sourceY + NODE_HEIGHT + HALF_GAP ? -1 : 1;
  return targetY + side * (NODE_HEIGHT / 2 + HALF_GAP);
}
