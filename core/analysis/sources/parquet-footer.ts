import { parquetMetadataAsync, parquetSchema, type SchemaElement, type SchemaTree } from 'hyparquet';
import type { JobFiles } from '../../model/files';
import { simpleType, UNKNOWN, type DataType, type StructField } from '../../syntax/sql/data-type';
import type { DataFile } from './find-files';

const FIRST_READ_BYTES = 64 * 1024;
const MAX_FOOTER_BYTES = 4 * 1024 * 1024;

/** By Parquet's physical type, followed by its annotation where there is one. */
const TYPE_NAMES: Record<string, string> = {
  BOOLEAN: 'boolean',
  INT32: 'int',
  INT64: 'bigint',
  INT96: 'timestamp',
  FLOAT: 'float',
  DOUBLE: 'double',
  BYTE_ARRAY: 'binary',
  'BYTE_ARRAY UTF8': 'string',
  'INT32 DATE': 'date',
  'INT32 INT_8': 'tinyint',
  'INT32 INT_16': 'smallint',
  'INT32 INT_32': 'int',
  'INT64 INT_64': 'bigint',
};

/** It throws where the file is not Parquet, or its footer is too large. */
export async function parquetFields(files: JobFiles, file: DataFile): Promise<StructField[]> {
  const slice = async (start: number, end = file.size): Promise<ArrayBuffer> => {
    if (end - start > MAX_FOOTER_BYTES) throw new Error('The footer is too large to read while typing.');
    return new Uint8Array(await files.read(file.path, start, end)).buffer;
  };
  const metadata = await parquetMetadataAsync({ byteLength: file.size, slice }, { initialFetchSize: FIRST_READ_BYTES });
  // Spark stores intervals and variants as plain Parquet types, and tells them apart only by a note of its own.
  const note = metadata.key_value_metadata?.find(({ key }) => key === 'org.apache.spark.sql.parquet.row.metadata');
  const isPlain = !/"type":"(?:interval|variant|udt)|"elementType":"(?:interval|variant)|__COLLATIONS/.test(
    note?.value ?? '',
  );
  return fieldsOf(parquetSchema(metadata)).map((field) => (isPlain ? field : { ...field, type: UNKNOWN }));
}

function fieldsOf(group: SchemaTree): StructField[] {
  return group.children.map((child) => ({ name: child.element.name, type: typeOfNode(child) }));
}

function typeOfNode(node: SchemaTree | undefined): DataType {
  // Older writers repeat a field in place of a list, in layouts that each reader takes its own way.
  if (!node || node.element.repetition_type === 'REPEATED') return UNKNOWN;
  const { element, children } = node;
  if (children.length === 0) return leafType(element);
  const [first, second] = children[0]?.children ?? [];
  if (element.converted_type === 'MAP') return { kind: 'map', key: typeOfNode(first), value: typeOfNode(second) };
  if (element.converted_type === 'LIST') {
    return { kind: 'array', element: children[0]?.element.name === 'list' && !second ? typeOfNode(first) : UNKNOWN };
  }
  return element.converted_type || element.logical_type
    ? UNKNOWN
    : { kind: 'struct', fields: fieldsOf(node), complete: true };
}

function leafType({
  type,
  converted_type: annotation,
  logical_type: logical,
  precision,
  scale,
}: SchemaElement): DataType {
  if (logical?.type === 'TIMESTAMP') return simpleType(logical.isAdjustedToUTC ? 'timestamp' : 'timestamp_ntz');
  if (annotation === 'DECIMAL') return simpleType(`decimal(${precision},${scale ?? 0})`);
  const name = TYPE_NAMES[[type, annotation ?? logical?.type].join(' ').trim()];
  return name ? simpleType(name) : UNKNOWN;
}
