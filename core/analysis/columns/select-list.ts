import type { Call, Expression, Item, Name, Star } from '../../syntax/sql/ast';
import { simpleType, STRING, UNKNOWN, type DataType, type StructField } from '../../syntax/sql/data-type';
import { SQL_FUNCTIONS } from '../../syntax/sql/functions';
import { capped, MAX_COLUMNS } from './combine';
import { resolveCall, typeOf } from './expression-type';
import type { Column } from './model';
import type { Resolver } from './resolver';
import { columnsUnder } from './scope';
import { newColumn, tableOf, UNKNOWN_TABLE, type Scope, type Table } from './table';

/** Without an alias, Spark names these after the call as it is written. */
const PLAIN_AGGREGATES = new Set(['avg', 'count', 'max', 'min', 'sum']);

/** The columns of a SELECT list, as its entries are added. An entry sees the aliases of those before it. */
export class SelectList {
  readonly scope: Scope;
  private readonly columns: Column[] = [];
  private readonly aliases: Column[] = [];
  private readonly lateral: Table = tableOf(this.aliases);
  private complete = true;
  private stale = false;

  constructor(private readonly input: Scope) {
    this.scope = { ...input, next: { table: this.lateral, kind: 'aliases', next: input.next } };
  }

  get table(): Table {
    return capped({ ...tableOf(this.columns, this.complete, this.stale), staleTypes: this.input.table.staleTypes });
  }

  add({ expression, aliases }: Item, resolver: Resolver): void {
    if (expression.kind === 'star') return this.addAll(starColumns(expression, this.scope, resolver));
    if (isGenerator(expression) || aliases.length > 1) {
      const generated = generatedColumns(expression, aliases, this.scope, resolver);
      for (const column of generated.columns) this.aliases.push(column);
      this.lateral.complete &&= generated.complete;
      return this.addAll(generated);
    }
    const [alias] = aliases;
    const firstUsed = resolver.used.length;
    const { type, column } =
      expression.kind === 'column'
        ? resolver.name(expression.parts, this.scope)
        : { type: typeOf(expression, this.scope, resolver) };
    const name = alias?.text ?? defaultName(expression, resolver.used.length > firstUsed);
    if (name === undefined) return this.addAll(UNKNOWN_TABLE);
    if (column && !alias) return this.addColumn(column, name);
    const made = newColumn(name, type, { ...resolver.place, word: alias }, resolver.used.slice(firstUsed));
    this.columns.push(made);
    if (alias) this.aliases.push(made);
  }

  /** Spark spells a selected column as the list does. */
  addColumn(column: Column, spelling: string): void {
    this.columns.push(spelling === column.name ? column : { ...column, name: spelling });
  }

  /** For an entry that could not be read, and so may define any name. */
  addUnreadable(): void {
    this.complete = this.lateral.complete = false;
  }

  private addAll(table: Table): void {
    if (this.columns.length <= MAX_COLUMNS) for (const column of table.columns) this.columns.push(column);
    this.complete &&= table.complete;
    this.stale ||= table.stale;
  }
}

/** What Spark calls an entry with no alias, where that is sure. */
function defaultName(expression: Expression, isResolved: boolean): string | undefined {
  if (expression.kind === 'column') {
    const name = expression.parts.at(-1)?.text;
    // Unless a column has that name, `current_date` is a call, and gives the column `current_date()`.
    return !isResolved && /^(?:current_\w+|(?:session_)?user)$/i.test(name ?? '') ? undefined : name;
  }
  if (expression.kind === 'cast') return isResolved ? plainName(expression.operand) : undefined;
  if (expression.kind !== 'call' || !expression.plain || expression.arguments.length !== 1) return undefined;
  const name = expression.name.map((part) => part.text).join('.');
  const [argument] = expression.arguments;
  if (name === 'count' && argument?.kind === 'star') return 'count(1)';
  const inner = argument && plainName(argument);
  return inner && isResolved && PLAIN_AGGREGATES.has(name) ? `${name}(${inner})` : undefined;
}

function plainName(expression: Expression): string | undefined {
  return expression.kind === 'column' && expression.parts.length === 1 ? expression.parts[0]?.text : undefined;
}

export function starColumns({ target, except }: Star, scope: Scope, resolver: Resolver): Table {
  const all =
    target.length === 0 ? scope.table : targetColumns(resolver.withoutNamespace(target, 1, scope), scope, resolver);
  const within: Scope = { table: all, kind: 'columns' };
  let columns = all.columns;
  let complete = all.complete;
  for (const parts of except) {
    const firstUsed = resolver.used.length;
    const { column } = resolver.name(parts, within);
    const [owner] = resolver.used.splice(firstUsed);
    complete &&= owner !== undefined;
    // Taking a field out of a struct leaves the column, with another type.
    columns = columns.flatMap((kept) =>
      kept.origin === column?.origin ? [] : kept === owner ? { ...kept, type: UNKNOWN } : kept,
    );
  }
  for (const column of columns) resolver.used.push(column);
  return tableOf(columns, complete, all.stale);
}

function targetColumns(target: readonly Name[], scope: Scope, resolver: Resolver): Table {
  const qualified = target.length === 1 ? columnsUnder(scope.table, target[0]?.text ?? '') : [];
  if (qualified.length > 0) return { ...scope.table, columns: qualified, joinKeys: [] };
  // A subquery may name a table of the query around it.
  if (target.length === 1 && isQualifierIn(scope.next, target[0]?.text ?? '')) return UNKNOWN_TABLE;
  const firstUsed = resolver.used.length;
  const { type } = resolver.name(target, scope);
  if (type.kind !== 'struct') return UNKNOWN_TABLE;
  const parents = resolver.used.slice(firstUsed);
  const columns = type.fields.map((field) => newColumn(field.name, field.type, resolver.place, parents));
  return tableOf(columns, type.complete, scope.table.staleTypes);
}

function isQualifierIn(scope: Scope | undefined, qualifier: string): boolean {
  for (let level = scope; level; level = level.next) if (columnsUnder(level.table, qualifier).length > 0) return true;
  return false;
}

function isGenerator(expression: Expression): expression is Call {
  const name = expression.kind === 'call' ? expression.name.map((part) => part.text).join('.') : '';
  return SQL_FUNCTIONS.get(name.toLowerCase())?.group === 'generator' || name.toLowerCase() === 'json_tuple';
}

/** The columns of `explode` and its kin, or of a function that stands for a table. */
export function generatedColumns(
  call: Expression,
  aliases: Name[],
  scope: Scope,
  resolver: Resolver,
  isTable = false,
): Table {
  const firstUsed = resolver.used.length;
  const { name, types } =
    call.kind === 'call'
      ? resolveCall(call, scope, resolver, isTable)
      : { name: '', types: [typeOf(call, scope, resolver)] };
  const own =
    call.kind === 'call' && !call.hasNamedArguments ? generatedFields(name.replace(/_outer$/, ''), types) : undefined;
  const named = aliases.map((alias, index) => ({ name: alias.text, type: own?.[index]?.type ?? UNKNOWN }));
  const fields = aliases.length > 0 ? named : own;
  if (!fields) return UNKNOWN_TABLE;
  const parents = resolver.used.slice(firstUsed);
  const columns = fields.map((field, index) =>
    newColumn(field.name, field.type, { ...resolver.place, word: aliases[index] }, parents),
  );
  return tableOf(columns, true, aliases.length === 0 && name.startsWith('inline') && scope.table.staleTypes);
}

function generatedFields(name: string, [first = UNKNOWN, ...others]: DataType[]): readonly StructField[] | undefined {
  if (name === 'range') return [{ name: 'id', type: simpleType('bigint') }];
  if (name === 'json_tuple') return others.map((_, index) => ({ name: `c${index}`, type: STRING }));
  if (name === 'inline') {
    return first.kind === 'array' && first.element.kind === 'struct' && first.element.complete
      ? first.element.fields
      : undefined;
  }
  if (name !== 'explode' && name !== 'posexplode') return undefined;
  const position = name === 'posexplode' ? [{ name: 'pos', type: simpleType('int') }] : [];
  if (first.kind === 'array') return [...position, { name: 'col', type: first.element }];
  if (first.kind !== 'map') return undefined;
  return [...position, { name: 'key', type: first.key }, { name: 'value', type: first.value }];
}
