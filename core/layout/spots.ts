import type { Position } from '../model/job';

export const NODE_WIDTH = 220;
/** Of a card with at most one port on each side. */
export const NODE_HEIGHT = 64;
export const COLUMN_PITCH = 280;
export const ROW_PITCH = 110;

export const CLEARANCE = 16;

const CLEAR_WIDTH = NODE_WIDTH + CLEARANCE;
const CLEAR_HEIGHT = NODE_HEIGHT + CLEARANCE;

/** The boxes on a canvas, kept by cell so that asking about a spot looks only at those nearby. */
export class Occupancy {
  private readonly cells = new Map<string, Position[]>();

  constructor(positions: Iterable<Position>) {
    for (const position of positions) this.take(position);
  }

  take(position: Position): void {
    const key = cellOf(position[0], position[1]);
    const cell = this.cells.get(key);
    if (cell) cell.push(position);
    else this.cells.set(key, [position]);
  }

  isFree([x, y]: Position): boolean {
    const overlaps = (other: Position): boolean =>
      Math.abs(other[0] - x) < CLEAR_WIDTH && Math.abs(other[1] - y) < CLEAR_HEIGHT;
    return ![x, x - CLEAR_WIDTH, x + CLEAR_WIDTH].some((nearX) =>
      [y, y - CLEAR_HEIGHT, y + CLEAR_HEIGHT].some((nearY) => this.cells.get(cellOf(nearX, nearY))?.some(overlaps)),
    );
  }

  /** How far down all of `spots` must go together to be free. */
  dropFor(spots: readonly Position[]): number {
    let drop = 0;
    // Far enough from the origin, adding a row no longer changes a number.
    while (spots.some(([x, y]) => Math.abs(y) < Number.MAX_SAFE_INTEGER && !this.isFree([x, y + drop])))
      drop += ROW_PITCH;
    return drop;
  }

  freeSpotFrom([x, y]: Position): Position {
    return [x, y + this.dropFor([[x, y]])];
  }
}

function cellOf(x: number, y: number): string {
  return `${Math.floor(x / CLEAR_WIDTH)} ${Math.floor(y / CLEAR_HEIGHT)}`;
}

/** The spot for a new node: right of the node `after`, or under what is there. Without `after`, under everything. */
export function spotAfter(positions: ReadonlyMap<string, Position>, after: string | undefined): Position {
  const anchor = after === undefined ? undefined : positions.get(after);
  if (!anchor) return spotBelow([...positions.values()]);
  return new Occupancy(positions.values()).freeSpotFrom([anchor[0] + COLUMN_PITCH, anchor[1]]);
}

export function spotBelow(positions: readonly Position[]): Position {
  if (positions.length === 0) return [0, 0];
  return [cornerOf(positions)[0], positions.reduce((bottom, [, y]) => Math.max(bottom, y), -Infinity) + ROW_PITCH];
}

/** The shift that brings a group's top left corner to `at`, if given, and then down until it covers nothing. */
export function freeShift(group: readonly Position[], taken: Iterable<Position>, at?: Position): Position {
  const [left, top] = cornerOf(group);
  const [dx, dy] = at ? [at[0] - left, at[1] - top] : [0, 0];
  return [dx, dy + new Occupancy(taken).dropFor(group.map(([x, y]) => [x + dx, y + dy]))];
}

export function cornerOf(positions: readonly Position[]): Position {
  return positions.reduce<Position>(
    ([left, top], [x, y]) => [Math.min(left, x), Math.min(top, y)],
    [Infinity, Infinity],
  );
}
