/** Looks a name up as Spark's analyser does. */
import type { Name } from '../../syntax/sql/ast';
import type { Column } from './model';
import { columnsNamed, type Scope, type Table } from './table';

export type Lookup =
  /** The column's own name is the part at `at`: a qualifier may come before it, and fields after it. */
  | { result: 'found'; column: Column; at: number; level: Scope }
  | { result: 'ambiguous'; columns: Column[]; at: number; level: Scope }
  | { result: 'missing'; stale: boolean }
  | { result: 'unknown' };

export function* levelsOf(scope: Scope, inAggregate: boolean): Generator<Scope> {
  for (let level: Scope | undefined = scope; level && (inAggregate || level.kind !== 'grouped'); level = level.next) {
    yield level;
  }
}

export function lookUp(scope: Scope, parts: readonly Name[], inAggregate: boolean): Lookup {
  const [first = '', second] = parts.map((part) => part.text);
  let stale = false;
  for (const level of levelsOf(scope, inAggregate)) {
    const { table } = level;
    const qualified = second === undefined ? [] : qualifiedMatches(table, first, second);
    const at = qualified.length > 0 ? 1 : 0;
    const columns = distinct(at === 1 ? qualified : columnsNamed(table.columns, first));
    const [column] = columns;
    if (column && columns.length === 1) return { result: 'found', column, at, level };
    if (column)
      return table.complete && level.kind === 'columns' ? { result: 'ambiguous', columns, at, level } : UNKNOWN;
    if (!table.complete || (table.hasUnknownQualifiers && /^[lr]$/i.test(first))) return UNKNOWN;
    stale ||= table.stale;
    if (second !== undefined && level.owns === first.toLowerCase()) break;
  }
  return { result: 'missing', stale };
}

const UNKNOWN: Lookup = { result: 'unknown' };

/** The columns under a qualifier, in the order that `l.*` gives them. */
export function columnsUnder(table: Table, qualifier: string): Column[] {
  const wanted = qualifier.toLowerCase();
  return [...table.joinKeys, ...table.columns].filter((column) => column.qualifier?.toLowerCase() === wanted);
}

function qualifiedMatches(table: Table, qualifier: string, name: string): Column[] {
  const isUnder = (column: Column): boolean => column.qualifier?.toLowerCase() === qualifier.toLowerCase();
  const visible = columnsNamed(table.columns, name).filter(isUnder);
  return visible.length > 0 ? visible : columnsNamed(table.joinKeys, name).filter(isUnder).slice(0, 1);
}

function distinct(columns: Column[]): Column[] {
  return columns.length < 2 ? columns : [...new Map(columns.map((column) => [column.origin, column])).values()];
}
