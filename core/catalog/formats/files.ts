import type { FormatEntry } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { flagOption, requireOption, SAVE_MODES, sparkModule, textOption } from './options';

export const FILE_FORMAT = {
  location: 'files',
  pathLabel: 'File, folder or pattern',
  modes: SAVE_MODES,
  supportsPartitions: true,
  reader: 'read_files',
  target: 'FileTarget',
} as const satisfies Partial<FormatEntry>;

export const LISTING_OPTIONS: Fields = {
  pathGlobFilter: textOption('File names', 'Reads only the files whose names match this pattern.', {
    example: 'orders_*',
    advanced: true,
  }),
  recursiveFileLookup: flagOption('Subfolders', 'Reads the files of all subfolders, and makes no partition columns.', {
    default: false,
    advanced: true,
  }),
};

export const EXACT_TYPES: Fields = {
  exactTypes: flagOption(
    'Exact types',
    'Stops at a value that its type in the schema would change, such as 01067 in an INT. Pin Schema sets it.',
    { default: false, advanced: true },
  ),
};

export const compression = (codecs: string): Fields => ({
  compression: textOption('Compression', `One of ${codecs}.`, { advanced: true }),
});

export const TEXT_COMPRESSION = compression('none, gzip, bzip2, deflate, lz4 or snappy');

export const ENCODING: Fields = {
  encoding: textOption('Encoding', 'The character set of the files.', { default: 'UTF-8', example: 'windows-1252' }),
};

const MERGE_SCHEMA: Fields = {
  mergeSchema: flagOption('Merge schemas', 'Takes the columns of all files. With false, those of one file.', {
    default: true,
    advanced: true,
  }),
};

export const parquet: FormatEntry = {
  ...FILE_FORMAT,
  format: 'parquet',
  title: 'Parquet',
  help: 'Compressed, typed, columnar files. The usual choice between jobs.',
  pathExample: 'data/orders',
  readOptions: { ...MERGE_SCHEMA, ...EXACT_TYPES, ...LISTING_OPTIONS },
  writeOptions: compression('snappy, zstd, gzip, lz4 or none'),
};

export const orc: FormatEntry = {
  ...FILE_FORMAT,
  format: 'orc',
  title: 'ORC',
  help: 'Compressed, typed, columnar files, common around Hive.',
  pathExample: 'data/orders',
  readOptions: { ...MERGE_SCHEMA, ...EXACT_TYPES, ...LISTING_OPTIONS },
  writeOptions: compression('zstd, snappy, zlib, lz4 or none'),
};

export const avro: FormatEntry = {
  ...FILE_FORMAT,
  format: 'avro',
  title: 'Avro',
  help: 'Typed files stored row by row.',
  pathExample: 'data/orders',
  readOptions: {
    avroSchema: textOption('Avro schema', 'A schema, in JSON, to read the files with.', { advanced: true }),
    ...EXACT_TYPES,
    ...LISTING_OPTIONS,
  },
  writeOptions: {
    recordName: textOption('Record name', 'The name of the top-level record.', { advanced: true }),
    ...compression('snappy, zstandard, deflate, bzip2, xz or uncompressed'),
  },
  packages: sparkModule('spark-avro'),
};

const rowTag = textOption('Row tag', 'The element that holds one row.', { example: 'order' });

export const xml: FormatEntry = {
  ...FILE_FORMAT,
  format: 'xml',
  title: 'XML',
  help: 'One row for each element of a given name. Attributes become columns that start with _.',
  pathExample: 'data/orders.xml',
  readOptions: {
    rowTag,
    inferSchema: flagOption('Infer types', 'Finds numbers and booleans where no value changes.', { default: true }),
    ...ENCODING,
    ...EXACT_TYPES,
    ...LISTING_OPTIONS,
  },
  writeOptions: {
    rowTag: { ...rowTag, default: 'ROW' },
    rootTag: textOption('Root tag', 'The element around the rows of each file.', { default: 'ROWS' }),
    ...TEXT_COMPRESSION,
  },
  validate: (values, use) =>
    use === 'read' ? requireOption(values, ['rowTag'], 'Set the option rowTag to the element that holds one row.') : [],
  packages: { spark4: [], spark3: ['com.databricks:spark-xml_2.12:0.18.0'] },
  reader: 'read_xml',
};

export const txt: FormatEntry = {
  ...FILE_FORMAT,
  format: 'txt',
  title: 'Text',
  help: 'One row for each line, in a column named value. Writes one text column.',
  pathExample: 'data/server.log',
  readOptions: {
    wholetext: flagOption('Whole files', 'One row for each file.', { default: false }),
    ...ENCODING,
    ...EXACT_TYPES,
    ...LISTING_OPTIONS,
  },
  writeOptions: TEXT_COMPRESSION,
  reader: 'read_txt',
};

export const binary: FormatEntry = {
  ...FILE_FORMAT,
  format: 'binary',
  title: 'Binary files',
  help: 'One row for each file: path, modificationTime, length and content. Read only.',
  pathExample: 'data/scans/*.png',
  modes: [],
  supportsPartitions: false,
  readOptions: LISTING_OPTIONS,
  writeOptions: {},
  target: undefined,
};
