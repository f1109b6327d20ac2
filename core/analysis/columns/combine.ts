/** The columns that come of two tables. */
import type { Join } from '../../syntax/sql/ast';
import { commonType, UNKNOWN } from '../../syntax/sql/data-type';
import type { Column, FieldPlace } from './model';
import { columnsNamed, newColumn, type Table } from './table';

/** Past this, a chain of self-joins could double its columns at every transform. */
export const MAX_COLUMNS = 20_000;

export function sideBySide(left: Table, right: Table): Table {
  const columns = left.columns.concat(right.columns);
  return capped({ ...both(left, right), columns, joinKeys: left.joinKeys.concat(right.joinKeys) });
}

export function capped(table: Table): Table {
  if (table.columns.length <= MAX_COLUMNS) return table;
  return { ...table, columns: table.columns.slice(0, MAX_COLUMNS), complete: false };
}

/** A join on `keys` puts them first, once each. A join on a condition keeps every column where it is. */
export function joinTables(left: Table, right: Table, how: Join['how'], keys: readonly string[] | undefined): Table {
  if (!keys) return how === 'semi' ? { ...left, dropped: undefined } : sideBySide(left, right);
  const pairs = keys.map((name) => [columnsNamed(left.columns, name)[0], columnsNamed(right.columns, name)[0]]);
  const paired = new Set(pairs.flat());
  const unpaired = (table: Table): Column[] => table.columns.filter((column) => !paired.has(column));
  const shared = pairs.flatMap(([main, second]) => foldKey(main, second, how) ?? []);
  const found = pairs.every(([main]) => main);
  if (how === 'semi') {
    return { ...left, columns: [...shared, ...unpaired(left)], complete: left.complete && found, dropped: undefined };
  }
  const folded = [...paired].filter((column) => column !== undefined).filter((column) => !shared.includes(column));
  const joined = sideBySide(left, right);
  return capped({
    ...joined,
    columns: [...shared, ...unpaired(left), ...unpaired(right)],
    complete: joined.complete && !paired.has(undefined),
    joinKeys: [...folded, ...joined.joinKeys],
  });
}

/** A join's right input, in which a name that the left has too gets the suffix, and then a number from 2 until it is free. */
export function withSuffix(right: Table, left: Table, keys: string[], suffix: string, place: FieldPlace): Table {
  if (!suffix) return right;
  const repeated = new Set(left.columns.map(({ key }) => key));
  const taken = new Set([...repeated, ...right.columns.map(({ key }) => key)]);
  for (const key of keys) repeated.delete(key.toLowerCase());
  const columns = right.columns.map((column) => {
    if (!repeated.has(column.key)) return column;
    let name = column.name + suffix;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = column.name + suffix + number;
    taken.add(name.toLowerCase());
    return newColumn(name, column.type, place, [column]);
  });
  return { ...right, columns };
}

function foldKey(main: Column | undefined, second: Column | undefined, how: Join['how']): Column | undefined {
  if (how === 'full' && main && second) {
    return newColumn(main.name, commonType([main.type, second.type]), main.origin, [main, second]);
  }
  const kept = how === 'full' ? undefined : how === 'right' ? second : main;
  const known = main ?? second;
  return kept ?? (known && { ...known, type: UNKNOWN });
}

export function stackTables(first: Table, second: Table, by: 'name' | 'position', allowMissing: boolean): Table {
  const named = new Map(second.columns.map((column) => [column.key, column]));
  const columns = first.columns.map((column, index): Column => {
    const other = by === 'name' ? named.get(column.key) : first.complete && second.complete && second.columns[index];
    if (!other) return allowMissing && second.complete ? column : { ...column, type: UNKNOWN };
    if (other.origin === column.origin) return column;
    return { ...column, type: commonType([column.type, other.type]), parents: [column, other] };
  });
  const flags = both(first, second);
  if (!allowMissing) return { ...flags, complete: first.complete, stale: first.stale, columns, joinKeys: [] };
  const keys = new Set(first.columns.map((column) => column.key));
  const added = second.columns
    .filter((column) => !keys.has(column.key))
    .map((column) => (first.complete ? column : { ...column, type: UNKNOWN }));
  return { ...flags, columns: [...columns, ...added], joinKeys: [] };
}

/** The columns after a transform that a run may skip. */
export function eitherTable(skipped: Table, applied: Table): Table {
  if (skipped === applied) return applied;
  const before = new Map(skipped.columns.map((column) => [column.key, column]));
  const after = new Set(applied.columns.map((column) => column.key));
  const columns = applied.columns.map((column) => {
    const old = before.get(column.key) ?? column;
    return old === column ? column : { ...column, type: commonType([old.type, column.type]) };
  });
  const isSame =
    columns.length === skipped.columns.length &&
    columns.every(
      ({ name, qualifier }, at) => name === skipped.columns[at]?.name && qualifier === skipped.columns[at].qualifier,
    );
  const flags = both(skipped, applied);
  return {
    ...flags,
    columns: [...columns, ...skipped.columns.filter((column) => !after.has(column.key))],
    complete: flags.complete && isSame,
    joinKeys: [...new Set([...skipped.joinKeys, ...applied.joinKeys])],
    dropped: applied.dropped ?? skipped.dropped,
  };
}

function both(first: Table, second: Table): Omit<Table, 'columns' | 'joinKeys'> {
  return {
    complete: first.complete && second.complete,
    stale: first.stale || second.stale,
    staleTypes: first.staleTypes || second.staleTypes,
    hasUnknownQualifiers: first.hasUnknownQualifiers || second.hasUnknownQualifiers,
  };
}
