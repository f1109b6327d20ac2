/** The columns of a workbook, as the runtime's `readers/excel/layout.py` will find them. */
import { parseArea } from '../../catalog/formats/excel';
import { hasOption, optionOf } from '../../catalog/formats/options';
import type { JobFiles } from '../../model/files';
import type { JsonObject } from '../../syntax/json';
import { findPlaceholders } from '../../syntax/placeholders';
import { UNKNOWN } from '../../syntax/sql/data-type';
import type { FileColumns } from '../columns/model';
import type { Listing } from './find-files';
import { Workbook, type SheetRow } from './workbook';

const MAX_FILE_BYTES = 2 * 2 ** 20;
const TOP_ROWS = 20;
const NO_COLUMNS: FileColumns = { fields: [], complete: false };

export async function readExcel(files: JobFiles, listing: Listing, values: JsonObject): Promise<FileColumns> {
  const [first, second] = listing.files.filter(({ path }) => !/(^|\/)~\$[^/]*$/.test(path));
  const option = (name: string): string => `${(optionOf(values, name) ?? '') as string}`;
  const isOpen = findPlaceholders(['sheet', 'range', 'headerRow', 'header'].map(option).join(' ')).length > 0;
  const area = parseArea(option('range') || 'A:XFD');
  if (!first || first.size > MAX_FILE_BYTES || isOpen || !area) return NO_COLUMNS;

  const book = new Workbook(await files.read(first.path, 0, first.size));
  const wanted = option('sheet').trim().toLowerCase();
  const sheet = book.sheets.find(({ name, isVisible }) => (wanted ? name.trim().toLowerCase() === wanted : isVisible));
  if (!sheet) return { ...NO_COLUMNS, otherSheets: book.sheets.map(({ name }) => name) };
  if (option('header').toLowerCase() === 'false') return NO_COLUMNS;

  const { rows: all, isWhole } = book.topRows(sheet);
  const rows = all
    .filter(({ number }) => number >= (Number(option('headerRow')) || area.top) && number <= area.bottom)
    .map(({ number, cells }) => ({
      number,
      cells: cells.filter(({ position }) => position >= area.left && position <= area.right),
    }))
    .filter(({ cells }) => cells.length > 0);
  const isGiven = hasOption(values, 'headerRow') || /^[^:]*\d/.test(option('range'));
  const headerRow = isGiven ? undefined : headerBelowTitle(rows.slice(0, TOP_ROWS));
  if (headerRow) return { ...NO_COLUMNS, headerRow };
  const { fields, complete } = headerColumns(rows);
  return { fields, complete: complete && isWhole && listing.all && !second };
}

/** A name that is blank, repeated, escaped or not text is left to the run. */
function headerColumns([header, ...rows]: SheetRow[]): FileColumns {
  const cells = header?.cells ?? [];
  const uses = new Map<string | undefined, number>();
  const keyOf = (text: string | undefined): string | undefined => text?.trim().toLowerCase();
  for (const { text } of cells) uses.set(keyOf(text), (uses.get(keyOf(text)) ?? 0) + 1);
  const named = cells.filter(({ text }) => text && uses.get(keyOf(text)) === 1 && !/_x\w{4}_/.test(text));
  const positions = new Set(named.map(({ position }) => position));
  return {
    fields: named.map(({ text = '' }) => ({ name: text.trim(), type: UNKNOWN })),
    complete:
      named.length > 0 &&
      [cells, ...rows.map((row) => row.cells)].flat().every(({ position }) => positions.has(position)),
  };
}

const isText = ({ cells }: SheetRow): boolean => cells.every(({ text }) => text !== undefined);

/** A header is clearly wider than all above it, or is text that stands apart from them. */
function headerBelowTitle(top: SheetRow[]): number | undefined {
  let found: number | undefined;
  let above = 0;
  top.forEach((row, at) => {
    const [before, next, width] = [top[at - 1], top[at + 1], row.cells.length];
    const followsGap = before !== undefined && row.number > before.number + 1;
    const headsValues = next !== undefined && !isText(next);
    const isWider = width >= 2 * above || (width > above && (followsGap || headsValues));
    const isHeader = isText(row)
      ? isWider || (at === 1 && width === above && followsGap && headsValues)
      : width > 2 * above && found === undefined;
    if (before && isHeader) found = row.number;
    above = Math.max(above, width);
  });
  return found;
}
