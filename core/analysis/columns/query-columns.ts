import type { Expression, FromItem, Join, Name, Query, Relation, Select } from '../../syntax/sql/ast';
import { commonType, UNKNOWN } from '../../syntax/sql/data-type';
import { joinTables, sideBySide, stackTables } from './combine';
import { typeOf } from './expression-type';
import { windowType } from './function-types';
import type { Resolver } from './resolver';
import { generatedColumns, SelectList } from './select-list';
import { aliased, columnsNamed, newColumn, tableOf, UNKNOWN_TABLE, type Scope, type Table } from './table';

/** Resolves every name in a query and gives its columns. `outer` is what a subquery sees of the query around it. */
export function queryColumns(query: Query, outer: Scope | undefined, resolver: Resolver): Table {
  const { views } = resolver;
  const defined = views.length;
  for (const { name, columns, query: body } of query.definitions) {
    if (query.recursive) resolver.addView(name.text, UNKNOWN_TABLE);
    resolver.addView(name.text, withNames(queryColumns(body, outer, resolver), columns, resolver));
  }
  const results = query.terms.map((term) =>
    term.kind === 'select'
      ? selectColumns(term, outer, resolver)
      : {
          table: queryColumns(term.query, outer, resolver),
          visible: { table: UNKNOWN_TABLE, kind: 'columns' } as const,
        },
  );
  const table = results.map((result) => result.table).reduce((all, next) => stackTables(all, next, 'position', false));
  const ordering: Scope = { table, kind: 'aliases', next: results.length === 1 ? results[0]?.visible : outer };
  for (const expression of query.ordering) if (!isAll(expression)) typeOf(expression, ordering, resolver);
  views.length = defined;
  return { ...table, joinKeys: [], dropped: undefined };
}

/** `GROUP BY ALL`, `ORDER BY ALL` and `LIMIT ALL`. */
function isAll(expression: Expression): boolean {
  return (
    expression.kind === 'column' && expression.parts.length === 1 && expression.parts[0]?.text.toUpperCase() === 'ALL'
  );
}

/** `visible` is what ORDER BY sees besides the selected columns. */
function selectColumns(select: Select, outer: Scope | undefined, resolver: Resolver): { table: Table; visible: Scope } {
  const input = fromColumns(select.from, outer, resolver);
  const visible: Scope = { table: withTimeWindow(input, select, resolver), kind: 'columns', next: outer };
  const list = new SelectList(visible);
  for (const item of select.items) list.add(item, resolver);
  const { table } = list;
  for (const condition of select.where) typeOf(condition, visible, resolver);
  const grouping: Scope = { ...visible, next: { table, kind: 'aliases', next: outer } };
  for (const expression of select.groups) if (!isAll(expression)) typeOf(expression, grouping, resolver);
  for (const condition of select.after) typeOf(condition, { table, kind: 'aliases', next: visible }, resolver);
  return { table, visible };
}

/** A time window in GROUP BY makes a column, which is not part of a star. */
function withTimeWindow(input: Table, select: Select, resolver: Resolver): Table {
  const called = select.groups.map((group) => (group.kind === 'call' ? group.name[0]?.text.toLowerCase() : undefined));
  const name = called.find((found) => found === 'window' || found === 'session_window');
  if (!name || columnsNamed(input.columns, name).length > 0) return input;
  const hasStar = select.items.some((item) => item.expression.kind === 'star');
  const columns = [...input.columns, newColumn(name, windowType(), resolver.place)];
  return { ...input, columns, complete: input.complete && !hasStar };
}

function fromColumns(fromItems: FromItem[], outer: Scope | undefined, resolver: Resolver): Table {
  // A comma binds more loosely than a join, so `earlier` holds what came before the last one.
  let earlier = tableOf([]);
  let current = tableOf([]);
  for (const fromItem of fromItems) {
    const all = sideBySide(earlier, current);
    const visible: Scope = { table: all, kind: 'columns', next: outer };
    if (fromItem.kind === 'lateral-view') {
      const generated = generatedColumns(fromItem.generator, fromItem.alias.columns, visible, resolver);
      current = sideBySide(current, aliased(generated, fromItem.alias.name.text));
    } else if (fromItem.kind === 'reshape') {
      for (const expression of fromItem.expressions) typeOf(expression, visible, resolver);
      current = UNKNOWN_TABLE;
    } else if (fromItem.how === 'comma') {
      [earlier, current] = [all, relationColumns(fromItem, visible, resolver)];
    } else {
      current = joinColumns(fromItem, current, visible, resolver);
    }
  }
  return sideBySide(earlier, current);
}

function joinColumns(join: Join, left: Table, visible: Scope, resolver: Resolver): Table {
  const right = relationColumns(join, visible, resolver);
  if (join.on) typeOf(join.on, { table: sideBySide(left, right), kind: 'columns', next: visible }, resolver);
  for (const key of join.using ?? []) {
    // It names a column of each side, and where both lack it that is one fault.
    const has = (side: Table): boolean => columnsNamed(side.columns, key.text).length > 0;
    for (const table of has(left) || has(right) ? [left, right] : [left])
      resolver.name([key], { table, kind: 'aliases' });
  }
  const shared = (): string[] =>
    left.columns.map(({ name }) => name).filter((name) => columnsNamed(right.columns, name).length > 0);
  return joinTables(left, right, join.how, join.natural ? shared() : join.using?.map((key) => key.text));
}

function relationColumns({ relation, alias }: Join, visible: Scope, resolver: Resolver): Table {
  const table = withNames(bareColumns(relation, visible, resolver), alias?.columns ?? [], resolver);
  const name = alias?.name ?? (relation.kind === 'table' ? relation.name.at(-1) : undefined);
  return name || relation.kind !== 'group' ? aliased(table, name?.text) : table;
}

function bareColumns(relation: Relation, visible: Scope, resolver: Resolver): Table {
  switch (relation.kind) {
    case 'table':
      return resolver.view(relation.name, relation.isPast);
    case 'query':
      return queryColumns(relation.query, visible, resolver);
    case 'group':
      return fromColumns(relation.items, visible, resolver);
    case 'function':
      return generatedColumns(relation.call, [], visible, resolver, true);
    case 'values':
      return valuesColumns(relation.rows, visible, resolver);
  }
}

function valuesColumns(rows: Expression[], visible: Scope, resolver: Resolver): Table {
  const cells = rows.map((row) => (row.kind === 'struct' ? row.items : [{ expression: row, aliases: [] }]));
  const types = cells.map((row) => row.map((cell) => typeOf(cell.expression, visible, resolver)));
  const columns = (cells[0] ?? []).map((cell, index) => {
    const type = commonType(types.map((row) => row[index] ?? UNKNOWN));
    return newColumn(cell.aliases[0]?.text ?? `col${index + 1}`, type, { ...resolver.place, word: cell.aliases[0] });
  });
  return tableOf(columns);
}

/** The table under the column names that follow its alias, if there are any. */
function withNames(table: Table, names: Name[], resolver: Resolver): Table {
  if (names.length === 0) return table;
  const columns = names.map((name, index) => {
    const old = table.complete ? table.columns[index] : undefined;
    return newColumn(name.text, old?.type ?? UNKNOWN, { ...resolver.place, word: name }, old ? [old] : []);
  });
  return { ...tableOf(columns), staleTypes: table.staleTypes };
}
