/** Where an arrow key leads among cards. */
import type { Position } from '../../core/model/job';

export const DIRECTIONS: Record<string, Position> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The nearest node that way. Straying to the side counts for more than distance, so a row is followed to its end. */
export function neighbourOf(
  id: string,
  [dx, dy]: Position,
  positions: ReadonlyMap<string, Position>,
): string | undefined {
  const [fromX, fromY] = positions.get(id) ?? [0, 0];
  let best: { id: string; cost: number } | undefined;
  for (const [other, [x, y]] of positions) {
    const ahead = (x - fromX) * dx + (y - fromY) * dy;
    const cost = ahead + 3 * Math.abs((x - fromX) * dy + (y - fromY) * dx);
    if (ahead > 0 && (!best || cost < best.cost)) best = { id: other, cost };
  }
  return best?.id;
}
