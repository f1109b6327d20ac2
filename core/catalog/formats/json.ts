import type { FormatEntry } from '../../metamodel/entry';
import { ENCODING, EXACT_TYPES, FILE_FORMAT, LISTING_OPTIONS, TEXT_COMPRESSION } from './files';
import { flagOption, textOption } from './options';

export const json: FormatEntry = {
  ...FILE_FORMAT,
  format: 'json',
  title: 'JSON',
  help: 'One object on each line, one array of objects, or one object. Written as one object on each line.',
  pathExample: 'data/orders.json',
  readOptions: {
    multiLine: flagOption('One document', 'Each file is one array or object. Found from the file without it.', {
      advanced: true,
    }),
    ...ENCODING,
    primitivesAsString: flagOption('All as text', 'Reads numbers and booleans as text.', {
      default: false,
      advanced: true,
    }),
    dateFormat: textOption('Date format', 'How the DATE columns of the schema are written.', {
      example: 'dd/MM/yyyy',
      advanced: true,
    }),
    timestampFormat: textOption('Timestamp format', 'How the TIMESTAMP columns of the schema are written.', {
      advanced: true,
    }),
    mode: textOption(
      'Malformed rows',
      'FAILFAST stops at a malformed row; DROPMALFORMED leaves it out; PERMISSIVE keeps what fits.',
      { default: 'FAILFAST', advanced: true },
    ),
    ...EXACT_TYPES,
    ...LISTING_OPTIONS,
  },
  writeOptions: {
    ignoreNullFields: flagOption('Leave out NULLs', 'Writes no key for a NULL value.', { default: true }),
    dateFormat: textOption('Date format', 'How to write dates.', { default: 'yyyy-MM-dd', advanced: true }),
    timestampFormat: textOption('Timestamp format', 'How to write timestamps.', { advanced: true }),
    ...TEXT_COMPRESSION,
  },
  reader: 'read_json',
};
