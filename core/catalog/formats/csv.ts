import type { FormatEntry } from '../../metamodel/entry';
import { ENCODING, EXACT_TYPES, FILE_FORMAT, LISTING_OPTIONS, TEXT_COMPRESSION } from './files';
import { flagOption, textOption } from './options';

const header = flagOption('Header', 'The first row names the columns.', { default: true });
const quote = textOption('Quote', 'The character around a value that holds a separator or a line break.', {
  default: '"',
  advanced: true,
});
const escape = textOption('Escape', 'The character before a quote inside a quoted value.', {
  default: '"',
  advanced: true,
});

export const csv: FormatEntry = {
  ...FILE_FORMAT,
  format: 'csv',
  title: 'CSV',
  help: 'Delimited text. The separator, quoting and types are found from the file; options override them.',
  pathExample: 'data/orders.csv',
  readOptions: {
    sep: textOption('Separator', 'The character between values. Comma, semicolon, tab and pipe are found without it.', {
      example: ';',
    }),
    header,
    ...ENCODING,
    inferSchema: flagOption('Infer types', 'Gives a column a type where no value changes. With false, all is text.', {
      default: true,
    }),
    decimal: textOption('Decimal mark', 'A point or a comma. Settles whether 1.234 is about one or over a thousand.', {
      example: ',',
    }),
    dateFormat: textOption('Date format', 'How dates are written. Settles whether 01/02/2026 is in January.', {
      example: 'dd/MM/yyyy',
    }),
    timestampFormat: textOption('Timestamp format', 'How dates with a time are written.', {
      example: 'dd/MM/yyyy HH:mm',
    }),
    nullValue: textOption('Missing value', 'Text that stands for NULL, besides an empty field.', { example: 'NA' }),
    skipUnits: flagOption('Skip units', 'Leaves out a row of units under the header. With false, it is data.', {
      advanced: true,
    }),
    skipTotals: flagOption(
      'Skip totals',
      'Leaves out rows that start with Total or the like, and a last row of sums. With false, they are data.',
      {
        advanced: true,
      },
    ),
    multiLine: flagOption(
      'Line breaks in values',
      'Quoted values may hold line breaks. Each file is then read by one task.',
      { advanced: true },
    ),
    quote,
    escape,
    comment: textOption('Comment mark', 'Lines that start with this character are skipped.', {
      example: '#',
      advanced: true,
    }),
    mode: textOption(
      'Malformed rows',
      'FAILFAST stops at a row with too many or too few values; DROPMALFORMED leaves it out; PERMISSIVE keeps what fits.',
      { default: 'FAILFAST', advanced: true },
    ),
    ...EXACT_TYPES,
    ...LISTING_OPTIONS,
  },
  writeOptions: {
    sep: textOption('Separator', 'The character between values.', { default: ',' }),
    header,
    ...ENCODING,
    dateFormat: textOption('Date format', 'How to write dates.', { default: 'yyyy-MM-dd', advanced: true }),
    timestampFormat: textOption('Timestamp format', 'How to write timestamps.', { advanced: true }),
    nullValue: textOption('Missing value', 'The text to write for NULL.', { advanced: true }),
    quoteAll: flagOption('Quote all', 'Puts every value in quotes.', { default: false, advanced: true }),
    quote,
    escape,
    ...TEXT_COMPRESSION,
  },
  reader: 'read_csv',
};
