import { fieldsOf } from '../../catalog/catalog';
import type { Shape, SqlGrammar } from '../../metamodel/field';
import { RULE_VIEW } from '../../catalog/rules/table-rules';
import { transformedColumn } from '../../catalog/formats/partition-transforms';
import { joinKeys } from '../../catalog/transforms/join';
import { shapedValues, type ShapedValue } from '../../metamodel/walk';
import type { JobNode } from '../../model/job';
import { asText, valueAt, type JsonObject, type JsonPath } from '../../syntax/json';
import { UNKNOWN, type DataType } from '../../syntax/sql/data-type';
import {
  parseSqlExpression,
  parseSqlItem,
  parseSqlMergeAction,
  parseSqlQuery,
  parseSqlSchema,
  parseSqlType,
  type Parsed,
} from '../../syntax/sql/parse';
import type { DeclaredField } from '../../syntax/sql/parse-type';
import { isNameParam } from '../placeholder-places';
import { sideBySide } from './combine';
import { typeOf } from './expression-type';
import type { Column, FieldPlace } from './model';
import { queryColumns } from './query-columns';
import { Resolver, type Collector } from './resolver';
import { SelectList } from './select-list';
import { aliased, columnsNamed, newColumn, tableOf, UNKNOWN_TABLE, type Scope, type Table } from './table';
import { nameOfHandle, type Handle } from '../../model/links';

/** A node, or a transform nested in one at `path`, and what flows into it. */
export interface BoundNode {
  node: JobNode;
  path: JsonPath;
  values: JsonObject;
  /** Of its main link. */
  input: Table;
  second: Table;
  /** Of each of its links. */
  linked: ReadonlyMap<Handle, Table>;
  /** Whether something links to a named port. */
  splits?: boolean;
}

export interface Computed {
  type: DataType;
  parents: readonly Column[];
}

/** Told the scope of each value that is read in another than its usual one. */
export type ScopeListener = (place: FieldPlace, scope: Scope) => void;

const NOTHING: Computed = { type: UNKNOWN, parents: [] };

/** Reads each SQL and column value of a transform once: those that its effects ask for, and then the rest. */
export class NodeReader {
  /** The fields in which a parameter names columns. */
  readonly namedByParams = new Set<string>();
  private readonly unread = new Map<string, ShapedValue>();

  constructor(
    readonly bound: BoundNode,
    readonly collector: Collector,
    private readonly listener?: ScopeListener,
  ) {
    for (const value of shapedValues(fieldsOf(bound.values), bound.values)) {
      const isNested = bound.values.type === 'debug' && value.path[0] === 'transformations';
      if (isNameParam(value)) this.namedByParams.add(String(value.path[0]));
      else if (!isNested && (value.shape.kind === 'sql' || value.shape.kind === 'column')) {
        this.unread.set(pathKey(value.path, value.isKey), value);
      }
    }
  }

  place(path: JsonPath, onKey = false): FieldPlace {
    return { node: this.bound.node, path: [...this.bound.path, ...path], onKey };
  }

  expression(path: JsonPath, scope: Scope, parser = parseSqlExpression): Computed {
    const read = this.parse(path, parser, scope);
    if (!read) return NOTHING;
    const type = typeOf(read.tree, scope, read.resolver);
    return { type: read.whole ? type : UNKNOWN, parents: read.resolver.used };
  }

  type(path: JsonPath): DataType {
    const read = this.parse(path, parseSqlType);
    return read?.whole ? read.tree : UNKNOWN;
  }

  schema(path: JsonPath): { fields: DeclaredField[]; complete: boolean } | undefined {
    const read = this.parse(path, parseSqlSchema);
    return read && { fields: read.tree.filter((field) => field.name), complete: read.whole };
  }

  /** An entry of a SELECT list, or a column's exact name. */
  item(path: JsonPath, list: SelectList): void {
    if (this.unread.get(pathKey(path))?.shape.kind === 'column') {
      const name = asText(valueAt(this.bound.values, path));
      list.addColumn(this.column(path, false, list.scope.table) ?? newColumn(name, UNKNOWN, this.place(path)), name);
      return;
    }
    const read = this.parse(path, parseSqlItem, list.scope);
    if (read) (read.whole ? list : new SelectList(list.scope)).add(read.tree, read.resolver);
    if (!read?.whole) list.addUnreadable();
  }

  query(path: JsonPath): Table {
    const read = this.parse(path, parseSqlQuery);
    if (!read) return UNKNOWN_TABLE;
    for (const [name, table] of viewsAt(this.bound, path)) read.resolver.addView(name, table);
    const table = queryColumns(read.tree, undefined, read.resolver);
    return {
      ...(read.whole ? table : UNKNOWN_TABLE),
      staleTypes:
        viewsAt(this.bound, path).some(([, view]) => view.staleTypes) ||
        read.resolver.tableReads.some((each) => each.table.staleTypes),
    };
  }

  column(path: JsonPath, onKey: boolean, table: Table, side?: string): Column | undefined {
    const value = this.take(path, onKey);
    if (value?.shape.kind !== 'column' && !side) return undefined;
    const place = this.place(path, onKey);
    this.listener?.(place, { table, kind: 'columns' });
    const { lenient = false, orField = false, orTransform = false } = value?.shape.kind === 'column' ? value.shape : {};
    // A forbidden column is meant to be missing.
    const resolver = new Resolver(place, this.collector, path.includes('forbidden_columns'));
    const name = asText(value?.value);
    const inner = orTransform && columnsNamed(table.columns, name).length === 0 ? transformedColumn(name) : undefined;
    if (inner) return resolver.exactName(inner.text, table, lenient, side, inner);
    return orField ? resolver.nameOrPath(name, table) : resolver.exactName(name, table, lenient, side);
  }

  readRest(): void {
    for (const { path, isKey, shape, value } of [...this.unread.values()]) {
      const scope = scopeOf(this.bound, path, shape);
      if (shape.kind === 'sql' && !isJoinKey(this.bound, path)) this.readSql(path, shape.grammar, scope);
      else if (isJoinKey(this.bound, path)) this.readJoinKey(path, asText(value));
      else this.column(path, isKey, tableWith(scope, asText(value)));
    }
  }

  private readSql(path: JsonPath, grammar: SqlGrammar, scope: Scope): void {
    if (grammar === 'query') this.query(path);
    else if (grammar === 'type') this.type(path);
    else if (grammar === 'schema') this.schema(path);
    else if (grammar === 'selection') this.item(path, new SelectList(scope));
    else if (grammar === 'merge-action') this.expression(path, scope, parseSqlMergeAction);
    else this.expression(path, scope);
  }

  private readJoinKey(path: JsonPath, name: string): void {
    const { input, second } = this.bound;
    const lacks = (table: Table): boolean => table.complete && columnsNamed(table.columns, name).length === 0;
    if (lacks(second) && !lacks(input)) this.column(path, false, second, 'The right input');
    else this.column(path, false, input, 'The left input');
  }

  private take(path: JsonPath, onKey = false): ShapedValue | undefined {
    const key = pathKey(path, onKey);
    const value = this.unread.get(key);
    this.unread.delete(key);
    return value;
  }

  /** Nothing for a blank value: that it is required is the linter's to say. */
  private parse<T>(
    path: JsonPath,
    parser: (text: string) => Parsed<T>,
    scope?: Scope,
  ): { tree: T; whole: boolean; resolver: Resolver } | undefined {
    const place = this.place(path);
    if (scope) this.listener?.(place, scope);
    const text = asText(this.take(path)?.value);
    if (text.trim() === '') return undefined;
    const parsed = parser(text);
    if (parsed.problem)
      new Resolver(place, this.collector).report('sql-syntax', parsed.problem, parsed.problem.message, true);
    return { tree: parsed.tree, whole: parsed.whole, resolver: new Resolver(place, this.collector, !parsed.whole) };
  }
}

const pathKey = (path: JsonPath, onKey = false): string => `${onKey}\0${path.join('\0')}`;

export function isJoinKey({ values }: Pick<BoundNode, 'values'>, path: JsonPath): boolean {
  return values.type === 'join' && path[0] === 'on' && (path.length > 1 || joinKeys(values) !== undefined);
}

/** What a value sees, unless one of the transform's effects reads it. */
export function scopeOf({ values, input, second, linked, splits }: BoundNode, path: JsonPath, shape: Shape): Scope {
  const grammar = shape.kind === 'sql' ? shape.grammar : undefined;
  const unknown: Scope = { table: UNKNOWN_TABLE, kind: 'columns' };
  if (shape.kind === 'column' && shape.of) {
    const handle = [...(path[0] === 'rules' ? path.slice(0, 2) : []), shape.of].join('.');
    return { table: linked.get(handle) ?? UNKNOWN_TABLE, kind: 'columns' };
  }
  if (grammar === 'constant') return { table: tableOf([]), kind: 'columns' };
  // A rule's `output` takes the rows of its query, not those of its input.
  if (path.slice(0, -1).includes('output') && values.type !== 'struct') return unknown;
  if (grammar === 'merge-condition' || grammar === 'merge-action')
    return { table: aliased(input, 'S'), kind: 'columns', owns: 's', next: unknown };
  if (values.type === 'join') return { table: sideBySide(aliased(input, 'l'), aliased(second, 'r')), kind: 'columns' };
  const fallsBack = (values.type === 'filter' && !splits) || values.type === 'sort';
  return { table: input, kind: 'columns', next: fallsBack ? input.dropped : undefined };
}

/** The table in which an exact name is looked for: the first that may have it, or else the scope's own. */
function tableWith(scope: Scope, name: string): Table {
  for (let level: Scope | undefined = scope; level && level.kind !== 'grouped'; level = level.next) {
    if (!level.table.complete || columnsNamed(level.table.columns, name).length > 0) return level.table;
  }
  return scope.table;
}

/** The views that the query at `path` can read. */
export function viewsAt(bound: BoundNode, path: JsonPath): [name: string, table: Table][] {
  const isOwnQuery = bound.values.type === 'sql' && bound.path.length === 0 && bound.linked.size > 0;
  if (!isOwnQuery) return [[viewName(bound, path), bound.input]];
  return [...bound.linked].map(([handle, table]) => [nameOfHandle(handle) ?? viewName(bound, path), table]);
}

/** The name under which the query at `path` reads the transform's input. */
export function viewName({ values }: Pick<BoundNode, 'values'>, path: JsonPath): string {
  for (let length = path.length - 1; length >= 0; length--) {
    const name = asText(valueAt(values, [...path.slice(0, length), 'view_name']));
    if (name) return name;
  }
  return values.type === 'sql' ? asText(fieldsOf(values).view_name?.default) : RULE_VIEW;
}
