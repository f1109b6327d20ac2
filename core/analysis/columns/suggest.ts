/** What may be written at a place in a SQL or column value. */
import { fieldsOf } from '../../catalog/catalog';
import type { Shape, SqlGrammar } from '../../metamodel/field';
import { fieldAt } from '../../metamodel/walk';
import { asText, valueAt } from '../../syntax/json';
import { typeText, type DataType } from '../../syntax/sql/data-type';
import { SQL_FUNCTIONS } from '../../syntax/sql/functions';
import { tokenize, type Range, type Token } from '../../syntax/sql/lexer';
import {
  parseSqlExpression,
  parseSqlItem,
  parseSqlMergeAction,
  parseSqlQuery,
  parseSqlSchema,
  parseSqlType,
} from '../../syntax/sql/parse';
import { TYPE_SUGGESTIONS } from '../../syntax/sql/parse-type';
import { quoteName } from '../../syntax/sql/quote';
import type { NameRole } from '../../syntax/sql/token-stream';
import { applyEffects } from './effects';
import { typeOf } from './expression-type';
import type { Column, FieldPlace, Suggestion, Suggestions, WrittenTables } from './model';
import { queryColumns } from './query-columns';
import { Resolver, type Collector, type CompletionProbe } from './resolver';
import { columnsUnder, levelsOf } from './scope';
import { isJoinKey, scopeOf, viewsAt, type BoundNode } from './node-reader';
import { columnsNamed, type Scope } from './table';

const BEFORE_VALUE = ['CASE', 'NOT', 'NULL', 'TRUE', 'FALSE', 'INTERVAL'];
const AFTER_VALUE = [
  'AND',
  'OR',
  'IS NULL',
  'IS NOT NULL',
  'IN',
  'NOT IN',
  'BETWEEN',
  'LIKE',
  'RLIKE',
  'OVER',
  'AS',
  'WHEN',
  'THEN',
  'ELSE',
  'END',
];
const CLAUSES = ['FROM', 'WHERE', 'GROUP BY', 'HAVING', 'ORDER BY', 'LIMIT', 'JOIN', 'LEFT JOIN', 'ON', 'UNION ALL'];

const noNotes = (tables?: WrittenTables): Collector => ({
  findings: [],
  references: [],
  tableReads: [],
  unmade: new Set(),
  tables,
  placeholders: new Set(),
});

export function suggest(
  bound: BoundNode,
  place: FieldPlace,
  offset: number,
  tables?: WrittenTables,
): Suggestions | undefined {
  const shape = shapeAt(bound, place);
  if (shape?.kind !== 'sql' && shape?.kind !== 'column') return undefined;
  const text = place.onKey ? String(place.path.at(-1)) : asText(valueAt(bound.values, place.path));
  const scope = scopeAt(bound, place, shape);
  if (shape.kind === 'sql')
    return suggestSql(bound, place, {
      text,
      offset: Math.min(offset, text.length),
      grammar: shape.grammar,
      scope,
      tables,
    });
  const columns = isJoinKey(bound, place.path) ? sharedColumns(bound) : scope.table.columns;
  const items = distinct(columns.map((column) => columnItem(column, column.name)));
  return { start: 0, end: text.length, items, functions: false };
}

function shapeAt({ values }: BoundNode, { path, onKey }: FieldPlace): Shape | undefined {
  const shape = fieldAt(fieldsOf(values), values, onKey ? path.slice(0, -1) : path)?.shape;
  const options = shape?.kind === 'either' ? shape.shapes : [shape];
  if (onKey) return options.find((option) => option?.kind === 'map')?.key;
  return options.find((option) => option?.kind === 'sql' || option?.kind === 'column');
}

/** Runs the transform again, to see the scope in which it reads the value. */
function scopeAt(bound: BoundNode, place: FieldPlace, shape: Shape): Scope {
  let found = scopeOf(bound, place.path, shape);
  // These two read an exact name in whichever table has it, which says nothing about what else could stand there.
  if (bound.values.type === 'sort' || bound.values.type === 'join') return found;
  // To run a source again would need its files.
  if (bound.values.type === 'source') return found;
  const wanted = JSON.stringify(place.path);
  applyEffects(bound, undefined, noNotes(), ({ path, onKey }, scope) => {
    if (JSON.stringify(path) !== wanted || Boolean(onKey) !== Boolean(place.onKey)) return;
    // A SELECT list goes on adding to its aliases, and only those before the value count.
    const aliases = scope.next?.kind === 'aliases' && {
      ...scope.next,
      table: { ...scope.next.table, columns: [...scope.next.table.columns] },
    };
    found = aliases ? { ...scope, next: aliases } : scope;
  });
  return found;
}

function sharedColumns({ input, second }: BoundNode): readonly Column[] {
  const mayBeIn = (other: BoundNode['input']) => (column: Column) =>
    !other.complete || columnsNamed(other.columns, column.name).length > 0;
  return [...input.columns.filter(mayBeIn(second)), ...second.columns.filter(mayBeIn(input))];
}

const MERGE_ACTIONS = [
  'WHEN MATCHED THEN UPDATE SET *',
  'WHEN MATCHED THEN DELETE',
  'WHEN NOT MATCHED THEN INSERT *',
  'WHEN NOT MATCHED BY SOURCE THEN DELETE',
];

interface SqlPlace {
  text: string;
  offset: number;
  grammar: SqlGrammar;
  scope: Scope;
  tables: WrittenTables | undefined;
}

function suggestSql(bound: BoundNode, place: FieldPlace, at: SqlPlace): Suggestions {
  const { text, offset, grammar } = at;
  const tokens = tokenize(text);
  const call = enclosingCall(tokens, offset);
  const touched = tokens.findLast(
    (token) => token.start <= offset && offset <= token.end && token.kind !== 'symbol' && token.kind !== 'end',
  );
  const isWord = touched?.kind === 'word' || touched?.kind === 'quoted';
  const word: Range = isWord
    ? { start: touched.start, end: touched.unclosed ? offset : touched.end }
    : { start: offset, end: offset };
  if (touched && !isWord && offset > touched.start) return { ...word, items: [], functions: false, call };

  // A neutral name in place of the half-typed one lets the parser say what is due there.
  const probe: CompletionProbe = { offset: word.start };
  const resolver = new Resolver(place, noNotes(at.tables), true, probe);
  for (const [name, table] of viewsAt(bound, place.path)) resolver.addView(name, table);
  const role = probeRoles(
    `${text.slice(0, word.start)}x ${text.slice(word.end).replace(/^\(/, ' + (')}`,
    at,
    resolver,
  ).get(word.start);
  const offer = (items: Suggestion[], functions = false): Suggestions => ({
    ...word,
    items: distinct(items),
    functions,
    call,
  });
  if (grammar === 'merge-action' && text.slice(0, word.start).trim() === '')
    return offer(words('keyword', MERGE_ACTIONS));
  if (role === 'type') return offer(words('type', TYPE_SUGGESTIONS));
  if (role === 'table') return offer(words('table', probe.views ?? []));
  if (role === 'label' || grammar === 'type' || grammar === 'schema') return offer([]);
  if (grammar === 'query' && text.slice(0, word.start).trim() === '')
    return offer(words('keyword', ['SELECT', 'WITH']));
  if (role === 'bare-label')
    return offer(words('keyword', grammar === 'query' ? [...CLAUSES, ...AFTER_VALUE] : AFTER_VALUE));
  if (probe.base) return offer(fieldItems(probe.base));
  // Until a query has its FROM, the input's columns are the best guess.
  const scope =
    probe.scope && (grammar !== 'query' || tokens.some((token) => token.key === 'FROM')) ? probe.scope : at.scope;
  const [qualifier, ...deeper] = probe.prefix ?? [];
  if (!qualifier) return offer([...scopeItems(scope), ...words('keyword', BEFORE_VALUE)], true);
  const tables = deeper.length > 0 ? [] : [...levelsOf(scope, false)].map((level) => level.table);
  return offer(
    tables
      .flatMap((table) => columnsUnder(table, qualifier.text))
      .map((column) => columnItem(column, quoteName(column.name))),
  );
}

function probeRoles(text: string, { grammar, scope }: SqlPlace, resolver: Resolver): ReadonlyMap<number, NameRole> {
  if (grammar === 'type') return parseSqlType(text).roles;
  if (grammar === 'schema') return parseSqlSchema(text).roles;
  if (grammar === 'query') {
    const query = parseSqlQuery(text);
    queryColumns(query.tree, undefined, resolver);
    return query.roles;
  }
  const parser = grammar === 'merge-action' ? parseSqlMergeAction : parseSqlExpression;
  const { tree, roles } = grammar === 'selection' ? parseSqlItem(text) : parser(text);
  typeOf('kind' in tree ? tree : tree.expression, scope, resolver);
  return roles;
}

function scopeItems(scope: Scope): Suggestion[] {
  const levels = [...levelsOf(scope, false)].filter((level) => level.kind !== 'dropped');
  return levels.flatMap(({ table, kind, owns }) => {
    if (kind === 'variables')
      return table.columns.map((variable) => ({ ...namedItem(variable), kind: 'variable' as const }));
    const counts = new Map<string, number>();
    for (const { key } of table.columns) counts.set(key, (counts.get(key) ?? 0) + 1);
    const columns = table.columns.map((column) => {
      const needsQualifier = column.qualifier && (owns || counts.get(column.key) !== 1);
      const prefix = needsQualifier ? `${quoteName(column.qualifier ?? '')}.` : '';
      return { ...columnItem(column, prefix + quoteName(column.name)), label: prefix + column.name };
    });
    const qualifiers = new Set([
      ...table.columns.flatMap((column) => column.qualifier ?? []),
      ...(owns ? ['S', 'T'] : []),
    ]);
    return [...columns, ...words('qualifier', [...qualifiers])];
  });
}

function fieldItems(type: DataType): Suggestion[] {
  const struct = type.kind === 'array' ? type.element : type;
  return struct.kind === 'struct' ? struct.fields.map(namedItem) : [];
}

function namedItem({ name, type }: { name: string; type: DataType }): Suggestion {
  return { kind: 'field', label: name, insert: quoteName(name), detail: typeText(type) };
}

function columnItem(column: Column, insert: string): Suggestion {
  return { kind: 'column', label: column.name, insert, detail: typeText(column.type), column };
}

function words(kind: Suggestion['kind'], labels: readonly string[]): Suggestion[] {
  return labels.map((label) => ({ kind, label, insert: label, detail: '' }));
}

function distinct(items: Suggestion[]): Suggestion[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(item.insert) && seen.add(item.insert));
}

function enclosingCall(tokens: Token[], offset: number): Suggestions['call'] {
  const open: { name: string; argument: number }[] = [];
  tokens.forEach((token, index) => {
    if (token.end > offset) return;
    const innermost = open.at(-1);
    if (token.key === '(') open.push({ name: tokens[index - 1]?.key.toLowerCase() ?? '', argument: 0 });
    else if (token.key === ')') open.pop();
    else if (token.key === ',' && innermost) innermost.argument++;
  });
  const calls = open.flatMap(({ name, argument }) => {
    const known = ['and', 'or', 'not', 'in', 'when', 'between'].includes(name) ? undefined : SQL_FUNCTIONS.get(name);
    return known ? { function: known, argument } : [];
  });
  return calls.at(-1);
}
