/** What a transform does to its columns, by the effects that the catalog gives it. */
import { entryOf } from '../../catalog/catalog';
import type { ColumnEffect, Reshaped } from '../../metamodel/entry';
import { joinKind, rightSuffixOf } from '../../catalog/transforms/join';
import { asList, asObject, asText, isObject, type JsonObject, type JsonPath } from '../../syntax/json';
import { UNKNOWN, type DataType, type StructField } from '../../syntax/sql/data-type';
import { parseSqlType } from '../../syntax/sql/parse';
import { joinTables, stackTables, withSuffix } from './combine';
import type { Column, FileColumns } from './model';
import { isRemoved, type Collector } from './resolver';
import { readColumns } from './read-columns';
import { SelectList } from './select-list';
import { NodeReader, type Computed, type ScopeListener, type BoundNode } from './node-reader';
import {
  afterSelect,
  aliased,
  columnsNamed,
  dropColumns,
  newColumn,
  renameColumn,
  setColumn,
  tableOf,
  UNKNOWN_TABLE,
  type Table,
} from './table';

/** Bounds how deep one key of the struct transform can nest its type. */
const MAX_DOTTED_NAMES = 20;

/** The lists of columns that decide which columns a node gives. */
const SHAPING_FIELDS = ['columns', 'by', 'on'];

/** Analyses a transform's values and gives its output. `file` is what a source's files say. */
export function applyEffects(
  bound: BoundNode,
  file: FileColumns | undefined,
  collector: Collector,
  listener?: ScopeListener,
): Table {
  const entry = entryOf(asText(bound.values.type));
  if (!entry) return { ...bound.input, complete: false };
  const reader = new NodeReader(bound, collector, listener);
  let table = bound.input;
  for (const effect of entry.columns?.(bound.values) ?? []) table = applyEffect(effect, table, reader, file);
  reader.readRest();
  if (entry.columns && SHAPING_FIELDS.some((key) => reader.namedByParams.has(key))) return UNKNOWN_TABLE;
  if (entry.type === 'debug') analyseShownTransforms(bound, collector, listener);
  // A checkpoint starts a new plan, which has only the columns.
  return entry.type === 'checkpoint' ? { ...table, joinKeys: [], dropped: undefined } : table;
}

/** The columns of each named port. */
export function portTables({ node, values, input }: BoundNode): Map<string, Table> {
  const tables = new Map<string, Table>();
  for (const { port, adds } of entryOf(node.type)?.outputs ?? []) {
    const added = (adds?.(values) ?? []).map(({ name, type, at }) =>
      newColumn(name, parseSqlType(type).tree, { node, path: at }),
    );
    if (port !== undefined)
      tables.set(
        port,
        added.reduce((table, column) => setColumn(table, column), input),
      );
  }
  return tables;
}

function stackedOn({ values, linked, second }: BoundNode): Table[] {
  return Array.isArray(values.with)
    ? values.with.map((_, index) => linked.get(`with.${index}`) ?? UNKNOWN_TABLE)
    : [second];
}

function analyseShownTransforms(bound: BoundNode, collector: Collector, listener: ScopeListener | undefined): void {
  let { input } = bound;
  asList(bound.values.transformations).forEach((values, index) => {
    if (!isObject(values) || values.type === 'debug') return;
    input = applyEffects(
      { ...bound, path: ['transformations', index], values, input, splits: false },
      undefined,
      collector,
      listener,
    );
  });
}

function applyEffect(effect: ColumnEffect, table: Table, reader: NodeReader, file: FileColumns | undefined): Table {
  const { values, second } = reader.bound;
  switch (effect.kind) {
    case 'read': {
      const read = readColumns(reader, file);
      reader.column(['incremental', 'column'], false, read);
      return read;
    }
    case 'select': {
      if (effect.items.length === 0)
        return values.type === 'group_by' && values.pivot ? tableOf([]) : { ...table, complete: false };
      const list = new SelectList({ table, kind: 'columns' });
      for (const path of effect.items) reader.item(path, list);
      return afterSelect(table, list.table, values.type === 'group_by');
    }
    case 'set': {
      const { type, parents } = computed(effect, table, reader);
      const place = reader.place(effect.at, effect.at.length > 1);
      return effect.name
        ? setColumn(table, newColumn(effect.name, type, place, parents))
        : { ...table, complete: false };
    }
    case 'reshape':
      return reshaped(table, effect.reshape(table.columns), reader);
    case 'drop':
      return dropColumns(table, effect.names);
    case 'rename': {
      const known = reader.column(effect.at, true, table);
      if (!effect.to) return { ...table, complete: false };
      if (!known && isRemoved(reader.collector, effect.from)) reader.collector.unmade.add(effect.to.toLowerCase());
      if (known || table.complete) return renameColumn(table, effect.from, effect.to, reader.place(effect.at));
      return setColumn(table, newColumn(effect.to, UNKNOWN, reader.place(effect.at)));
    }
    case 'join': {
      const kind = joinKind(values);
      const how = effect.leftOnly ? 'semi' : kind === 'right' || kind === 'full' ? kind : 'inner';
      const right = withSuffix(
        aliased(second, 'r'),
        table,
        effect.keys ?? [],
        rightSuffixOf(values),
        reader.place(['right_suffix']),
      );
      const joined = joinTables(aliased(table, 'l'), right, how, effect.keys);
      // Until it says what to join on, its columns are not settled.
      return values.on || kind === 'cross' ? joined : { ...joined, complete: false };
    }
    case 'stack':
      return stackedOn(reader.bound).reduce(
        (first, next) => stackTables(first, next, effect.by, effect.allowMissing),
        table,
      );
    case 'query':
      return reader.query(effect.query);
    case 'open':
      return { ...table, complete: false };
  }
}

function reshaped(input: Table, { columns, complete }: Reshaped, reader: NodeReader): Table {
  const place = reader.place(['type']);
  const output = input.columns.flatMap((old, at) =>
    (columns[at] ?? []).map(({ name, type }) => (name === old.name ? old : newColumn(name, type, place, [old]))),
  );
  // Which columns there are may now follow from the types.
  const stale = input.stale || input.staleTypes;
  return afterSelect(input, { ...input, columns: output, complete: input.complete && complete, stale }, false);
}

function computed(effect: ColumnEffect & { kind: 'set' }, table: Table, reader: NodeReader): Computed {
  const { values, input } = reader.bound;
  if (effect.expression) return reader.expression(effect.expression, { table, kind: 'columns' });
  if (values.type === 'struct') return structOf(reader);
  const parents = (effect.from ?? []).flatMap((name) => columnsNamed(input.columns, name));
  if (effect.typeFrom) {
    const [first] = columnsNamed(input.columns, effect.from?.[0] ?? '');
    return { type: effect.typeFrom(first?.type ?? UNKNOWN), parents };
  }
  if (values.type === 'explode') return { type: explodedType(parents[0]?.type ?? UNKNOWN), parents };
  const declared = parseSqlType(effect.type ?? '');
  return { type: declared.whole ? declared.tree : UNKNOWN, parents };
}

function explodedType(type: DataType): DataType {
  if (type.kind !== 'map') return type.kind === 'array' ? type.element : UNKNOWN;
  return {
    kind: 'struct',
    fields: [
      { name: 'key', type: type.key },
      { name: 'value', type: type.value },
    ],
    complete: true,
  };
}

/** The struct transform's `fields`, in which both dotted keys and maps nest. */
function structOf(reader: NodeReader): Computed {
  type Members = Map<string, DataType | Members>;
  const parents: Column[] = [];
  const inner = (members: Members, name: string): Members => {
    const existing = members.get(name);
    const nested: Members = existing instanceof Map ? existing : new Map();
    members.set(name, nested);
    return nested;
  };
  const fill = (members: Members, fields: JsonObject, path: JsonPath): Members => {
    for (const [key, value] of Object.entries(fields)) {
      const names = key.split('.', MAX_DOTTED_NAMES);
      if (isObject(value)) fill(names.reduce(inner, members), value, [...path, key]);
      else {
        const member = reader.expression([...path, key], { table: reader.bound.input, kind: 'columns' });
        for (const parent of member.parents) parents.push(parent);
        names
          .slice(0, -1)
          .reduce(inner, members)
          .set(names.at(-1) ?? '', member.type);
      }
    }
    return members;
  };
  const typeOfMembers = (members: Members): DataType => {
    const fields = [...members].map(([name, member]): StructField => ({
      name,
      type: member instanceof Map ? typeOfMembers(member) : member,
    }));
    return { kind: 'struct', fields, complete: fields.length > 0 };
  };
  return { type: typeOfMembers(fill(new Map(), asObject(reader.bound.values.fields), ['fields'])), parents };
}
