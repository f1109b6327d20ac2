/** The keyboard's place in a grid, and the rectangle that it has selected. */

/** The rows of data count from 0. The header, and the profile under it, lie at negative rows. */
export interface Cell {
  row: number;
  column: number;
}

export interface Selection {
  anchor: Cell;
  active: Cell;
}

export interface GridSize {
  firstRow: number;
  rows: number;
  columns: number;
  rowsPerPage: number;
}

export interface Rectangle {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export function rectangleOf({ anchor, active }: Selection): Rectangle {
  return {
    top: Math.min(anchor.row, active.row),
    bottom: Math.max(anchor.row, active.row),
    left: Math.min(anchor.column, active.column),
    right: Math.max(anchor.column, active.column),
  };
}

/** Where a key leads, if it is one that moves. With `far`, as with Ctrl, it goes to the edge. */
export function cellAfterKey({ row, column }: Cell, key: string, far: boolean, size: GridSize): Cell | undefined {
  const delta = far ? Infinity : 1;
  const moves: Record<string, [rows: number, columns: number]> = {
    ArrowUp: [-delta, 0],
    ArrowDown: [delta, 0],
    ArrowLeft: [0, -delta],
    ArrowRight: [0, delta],
    Home: [far ? -Infinity : 0, -Infinity],
    End: [far ? Infinity : 0, Infinity],
    // With Ctrl these switch VS Code's tabs.
    ...(!far && { PageUp: [-size.rowsPerPage, 0], PageDown: [size.rowsPerPage, 0] }),
  };
  const move = moves[key];
  if (!move) return undefined;
  return {
    row: Math.max(size.firstRow, Math.min(row + move[0], size.rows - 1)),
    column: Math.max(0, Math.min(column + move[1], size.columns - 1)),
  };
}
