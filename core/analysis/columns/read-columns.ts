/** The columns of a source: those that it declares, those that the project writes there, or those of its files. */
import { formatOf } from '../../catalog/formats/formats';
import { CHANGE_COLUMNS } from '../../catalog/io/incremental';
import { asText } from '../../syntax/json';
import { typeText, UNKNOWN, type DataType, type StructField } from '../../syntax/sql/data-type';
import type { DeclaredField } from '../../syntax/sql/parse-type';
import { quoteName } from '../../syntax/sql/quote';
import type { FileColumns, WrittenTable } from './model';
import type { NodeReader } from './node-reader';
import { isRemoved, listing, Resolver } from './resolver';
import { newColumn, tableOf, UNKNOWN_TABLE, type Table } from './table';

const named = (fields: readonly StructField[], name: string): StructField | undefined =>
  fields.find((field) => field.name.toLowerCase() === name.toLowerCase());

/** Text takes any value, and JSON's objects may be read as maps. */
function cannotHold(declared: DataType, stored: DataType): boolean {
  const takesAny = (type: DataType): boolean => /^(?:|void|string|variant|(?:var)?char.*)$/.test(typeText(type));
  return !takesAny(declared) && !takesAny(stored) && (declared.kind === 'simple') !== (stored.kind === 'simple');
}

export function readColumns(reader: NodeReader, file: FileColumns | undefined): Table {
  const { node } = reader.bound;
  const declared = reader.schema(['schema']);
  const place = reader.place(['path']);
  const written = node.type === 'source' ? reader.collector.tables?.readBy(node) : undefined;
  const table = written && withFileColumns(written, file);
  const stored = table && new Resolver(place, reader.collector).read({ ...place, table });
  if (!declared) {
    const columns = file?.fields.map((field) => newColumn(field.name, field.type, place));
    return stored ?? (file && columns ? tableOf(columns, file.complete, true) : UNKNOWN_TABLE);
  }
  if (declared.complete) checkDeclared(declared.fields, table, file, reader);
  const columns = declared.fields.map(({ name, type, at }) =>
    newColumn(name, type, { ...reader.place(['schema']), word: at, table }),
  );
  return tableOf(columns, declared.complete);
}

/** The files are what the last run left, so they only fill in what the writers do not tell. */
function withFileColumns(table: WrittenTable, file: FileColumns | undefined): WrittenTable {
  if (!file) return table;
  const typed = table.fields.map((field) =>
    field.type.kind === 'unknown' ? { ...field, type: named(file.fields, field.name)?.type ?? field.type } : field,
  );
  const others = table.complete ? [] : file.fields.filter(({ name }) => !named(table.fields, name));
  return { ...table, fields: [...typed, ...others], staleTypes: true };
}

function checkDeclared(
  declared: readonly DeclaredField[],
  table: WrittenTable | undefined,
  file: FileColumns | undefined,
  reader: NodeReader,
): void {
  const actual = table ?? file;
  if (!actual?.complete || actual.fields.length === 0) return;
  const { values } = reader.bound;
  const resolver = new Resolver(reader.place(['schema']), reader.collector);
  const isJson = formatOf(asText(values.format))?.format === 'json';
  const names = actual.fields.map(({ name }) => name);
  const spare = names.filter((name) => !named(declared, name)).map(quoteName);
  for (const { name, at } of declared.filter(
    (field) => !named(actual.fields, field.name) && !Object.hasOwn(CHANGE_COLUMNS, field.name),
  )) {
    const certain = table !== undefined && !isJson && (!table.stale || isRemoved(reader.collector, name));
    const effect = isJson ? ', so it would be all NULL' : '';
    const message = `${table?.name ?? 'The data at this path'} has no column "${name}"${effect}. ${listing('Its columns are', names)}`;
    resolver.report('schema-mismatch', at, message, certain, spare);
  }
  for (const { name, type, at } of declared) {
    const stored = named(actual.fields, name)?.type ?? UNKNOWN;
    if (!cannotHold(type, stored)) continue;
    const message = `"${name}" is ${typeText(stored)} in ${table?.name ?? 'the data at this path'}, and cannot be read as ${typeText(type)}.`;
    resolver.report('schema-mismatch', at, message, false);
  }
}
