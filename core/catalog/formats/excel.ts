import type { FieldFault, FormatEntry } from '../../metamodel/entry';
import { invalid } from '../../metamodel/shapes';
import { asText, type JsonObject } from '../../syntax/json';
import { findPlaceholders } from '../../syntax/placeholders';
import { EXACT_TYPES, FILE_FORMAT, LISTING_OPTIONS } from './files';
import { flagOption, numberOption, optionOf, SAVE_MODES, textOption } from './options';

/** Rows count from 1 and columns from 0. The last of each is included. */
export interface CellArea {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const header = flagOption('Header', 'The first row names the columns.', { default: true });

export const excel: FormatEntry = {
  ...FILE_FORMAT,
  format: 'excel',
  title: 'Excel',
  help: 'One sheet of an .xlsx workbook. Cells keep their types. A destination is one file.',
  pathExample: 'data/orders.xlsx',
  modes: SAVE_MODES.filter((mode) => mode !== 'append'),
  supportsPartitions: false,
  isOneFile: true,
  readOptions: {
    sheet: textOption('Sheet', 'Its name. By default the first that is not hidden.', { example: 'Orders' }),
    headerRow: numberOption('Header row', 'The number of the row that names the columns. Those above are left out.', {
      example: '3',
    }),
    range: textOption('Range', 'The cells to read, with their header. B3:F reads to the last row.', {
      example: 'B3:F20',
    }),
    header,
    inferSchema: flagOption('Keep types', 'Columns get the types of their cells. With false, all is text.', {
      default: true,
    }),
    nullValue: textOption('Missing value', 'Text that stands for NULL, besides an empty cell.', { example: '#N/A' }),
    skipTotals: flagOption(
      'Skip totals',
      'Leaves out rows that start with Total or the like, and a last row of sums. With false, they are data.',
      { advanced: true },
    ),
    ...EXACT_TYPES,
    ...LISTING_OPTIONS,
  },
  writeOptions: { sheet: textOption('Sheet', 'Its name.', { default: 'Sheet1' }), header },
  validate: (values, use) => (use === 'read' ? readFaults(values) : writeFaults(values)),
  pythonLibraries: ['openpyxl==3.1.5'],
  reader: 'read_excel',
  target: 'ExcelTarget',
};

/** B3:F20, B3:F or B:F. */
export function parseArea(text: string): CellArea | undefined {
  const pattern = /^([A-Z]{1,3})([1-9]\d{0,6})?:([A-Z]{1,3})([1-9]\d{0,6})?$/;
  const [, left, top = 1, right, bottom = Infinity] = pattern.exec(text.toUpperCase().replace(/[$\s]/g, '')) ?? [];
  if (!left || !right) return undefined;
  const area = { top: Number(top), left: columnPosition(left), bottom: Number(bottom), right: columnPosition(right) };
  return area.top <= area.bottom && area.left <= area.right ? area : undefined;
}

/** 0 for A. */
export const columnPosition = (letters: string): number =>
  letters.split('').reduce((total, letter) => total * 26 + parseInt(letter, 36) - 9, 0) - 1;

/** Empty where a placeholder leaves it open. */
function fixedOption(values: JsonObject, name: string): string {
  const value = optionOf(values, name);
  const text = typeof value === 'number' ? String(value) : asText(value);
  return findPlaceholders(text).length > 0 ? '' : text;
}

function readFaults(values: JsonObject): FieldFault[] {
  const [range, headerRow] = [fixedOption(values, 'range'), fixedOption(values, 'headerRow')];
  const area = parseArea(range || 'A:A');
  if (!area) return [invalid(['options'], 'Write the range as B3:F20, or as B3:F to read to the last row.')];
  return headerRow && !(Number(headerRow) >= area.top && Number(headerRow) <= area.bottom)
    ? [invalid(['options'], `headerRow is a row’s number, from ${area.top}${range ? ` and within ${range}` : ''}.`)]
    : [];
}

function writeFaults(values: JsonObject): FieldFault[] {
  return /[\\/?*[\]:]|^'|'$|.{32}/.test(fixedOption(values, 'sheet'))
    ? [invalid(['options'], 'A sheet’s name has at most 31 characters, none of \\/?*[]:, and no apostrophe at an end.')]
    : [];
}
