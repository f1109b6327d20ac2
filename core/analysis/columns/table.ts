import { bounded, type DataType } from '../../syntax/sql/data-type';
import type { Column, ColumnSet, FieldPlace, Origin, TableRead } from './model';

/** A node's columns, with what else Spark can still reach from there. */
export interface Table extends ColumnSet {
  /** The keys that a join folded into one column. `r.id` still names them. */
  joinKeys: readonly Column[];
  /** The columns that earlier transforms took away, on which Spark still lets a filter or a sort fall back. */
  dropped?: Scope;
  /** Columns may have `l.` or `r.` though we do not know it, as when Spark told us of them after a join. */
  hasUnknownQualifiers?: boolean;
}

/** Where a name is looked for: in `table`, and then in `next`. */
export interface Scope {
  table: Table;
  /** `grouped` columns, and all after them, are visible only inside an aggregate function. */
  kind: 'columns' | 'aliases' | 'variables' | 'dropped' | 'grouped';
  /** A qualifier that only this table has, so that the search for a name under it ends here. */
  owns?: string;
  next?: Scope;
}

export function tableOf(columns: readonly Column[], complete = true, stale = false): Table {
  return { columns, complete, stale, staleTypes: stale, joinKeys: [] };
}

export const UNKNOWN_TABLE = tableOf([], false);

export function newColumn(name: string, type: DataType, place: Origin, parents: readonly Column[] = []): Column {
  return { name, key: name.toLowerCase(), type: bounded(type), origin: { ...place }, parents: [...new Set(parents)] };
}

export function tableRead(read: TableRead): Table {
  const { fields, complete, stale, staleTypes } = read.table;
  const origin = { ...read, word: undefined };
  const columns = fields.map(({ name, type }) => newColumn(name, type, origin));
  return { ...tableOf(columns, complete, stale), staleTypes };
}

export function columnsNamed(columns: readonly Column[], name: string): Column[] {
  const key = name.toLowerCase();
  const named: Column[] = [];
  for (const column of columns) if (column.key === key) named.push(column);
  return named;
}

/** The table under an alias. Spark forgets there all that is not a column. */
export function aliased(table: Table, qualifier: string | undefined): Table {
  // New origins tell the two sides of a self-join apart.
  const origins = new Map<FieldPlace, FieldPlace>();
  const columns = table.columns.map(({ name, key, type, origin: old, parents }) => {
    const origin = origins.get(old) ?? { ...old };
    origins.set(old, origin);
    return { name, key, type, qualifier, origin, parents };
  });
  return { ...table, columns, joinKeys: [], dropped: undefined, hasUnknownQualifiers: false };
}

export function setColumn(table: Table, column: Column): Table {
  const replaced = columnsNamed(table.columns, column.name);
  if (replaced.length === 0) return { ...table, columns: table.columns.concat([column]) };
  const columns = table.columns.map((old) => (old.key === column.key ? column : old));
  // Only a qualifier can tell the old column from the new.
  const qualified = replaced.filter((old) => old.qualifier);
  return { ...table, columns, dropped: droppedWith(table, qualified) };
}

export function dropColumns(table: Table, names: readonly string[]): Table {
  const keys = new Set(names.map((name) => name.toLowerCase()));
  const gone = table.columns.filter((column) => keys.has(column.key));
  const columns = table.columns.filter((column) => !keys.has(column.key));
  return { ...table, columns, dropped: droppedWith(table, gone) };
}

export function renameColumn(table: Table, from: string, to: string, place: FieldPlace): Table {
  const gone = columnsNamed(table.columns, from);
  const columns = table.columns.map((old) => (gone.includes(old) ? newColumn(to, old.type, place, [old]) : old));
  return { ...table, columns, dropped: droppedWith(table, gone) };
}

/** What remains of `input` once only `selected` is kept. */
export function afterSelect(input: Table, selected: Table, isGrouped: boolean): Table {
  const kept = new Set(selected.columns);
  const gone = input.columns.filter((column) => isGrouped || !kept.has(column));
  const table = { ...input, columns: gone, joinKeys: isGrouped ? input.joinKeys : [] };
  const dropped: Scope = { table, kind: isGrouped ? 'grouped' : 'dropped', next: input.dropped };
  return {
    ...selected,
    joinKeys: isGrouped ? [] : input.joinKeys,
    dropped,
    hasUnknownQualifiers: input.hasUnknownQualifiers,
  };
}

function droppedWith(table: Table, gone: Column[]): Scope | undefined {
  return gone.length > 0
    ? { table: tableOf(gone, true, table.stale), kind: 'dropped', next: table.dropped }
    : table.dropped;
}
