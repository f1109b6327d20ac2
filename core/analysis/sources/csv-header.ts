/** The columns that the runtime's CSV reader will find, as far as the start of a file tells. */
import Papa from 'papaparse';
import { optionOf } from '../../catalog/formats/options';
import { asText, type JsonObject } from '../../syntax/json';
import { STRING, UNKNOWN } from '../../syntax/sql/data-type';
import type { FileColumns } from '../columns/model';

const SEPARATORS = [',', ';', '\t', '|'];
const SAMPLE_RECORDS = 200;
const MOST_TITLE_RECORDS = 30;

/** `isAll` says that the text is all of the source's data. */
export function csvColumns(
  sample: string,
  isWholeFile: boolean,
  isAll: boolean,
  values: JsonObject,
): FileColumns | undefined {
  const option = (name: string): string => asText(optionOf(values, name));
  const isOff = (name: string): boolean => String(optionOf(values, name)).toLowerCase() === 'false';
  const lines = sample.split(option('lineSep') || /\r\n|\r|\n/);
  const skipRows = typeof values.skip_rows === 'number' ? values.skip_rows : 0;
  const announced = lines.slice(0, skipRows + 1).map((line) => /^"?sep=(.)"?[,;\t]*$/i.exec(line)?.[1]);
  const skipped = announced[skipRows] ? skipRows + 1 : skipRows;
  const text = lines.slice(skipped).join('\n');
  const given = (option('sep') || option('delimiter')).replaceAll('\\t', '\t') || announced.find(Boolean);
  const quoteChar = optionOf(values, 'quote') === '' ? '\0' : option('quote') || '"';

  const tables = (given ? [given] : SEPARATORS).map((delimiter) => {
    const config = { delimiter, quoteChar, escapeChar: option('escape') || quoteChar, comments: option('comment') };
    const { data, errors } = Papa.parse<string[]>(text, { ...config, newline: '\n', preview: SAMPLE_RECORDS });
    const isCut = !isWholeFile && data.length < SAMPLE_RECORDS;
    const records = (isCut ? data.slice(0, -1) : data).filter((record) => record.join('').trim() !== '');
    const isRecordALine = !config.comments && errors.length === 0 && !data.flat().some((cell) => cell.includes('\n'));
    const belowTitle = isRecordALine ? headerBelowTitle(records) : undefined;
    return {
      records,
      isClean: errors.every((error) => error.row !== 0),
      isAll: isAll && data.length < SAMPLE_RECORDS,
      titleLines: belowTitle && data.indexOf(belowTitle),
    };
  });
  const hasHeader = !isOff('header');
  const [titleLines, ...rivals] = tables.flatMap((table) => table.titleLines ?? []);
  const isTable = ({ records }: (typeof tables)[number]): boolean =>
    records.every((record) => record.length > 1 && record.length === records[0]?.length);
  const isPlainTable = tables.some((table) => !table.titleLines && isTable(table));
  if (hasHeader && titleLines && rivals.length === 0 && !isPlainTable) {
    return { fields: [], complete: false, linesAboveHeader: skipped + titleLines };
  }
  const split = tables.filter(({ records }) => (records[0]?.length ?? 0) > 1);
  const even = split.filter(({ records }) => records.every((record) => record.length === records[0]?.length));
  const table = even[0] ?? split[0] ?? tables[0];
  const [header, ...rows] = table?.records ?? [];
  if (!table || !header) return undefined;
  // A narrow first record may be a title, which the reader refuses until `skip_rows` is set.
  const mayBeTitle = (split.length > 0 ? [table] : tables).some(({ records }) =>
    records.some((record) => filled(record) > header.length),
  );
  if (mayBeTitle) return undefined;

  const names = distinctNames(header.map((cell) => (hasHeader ? cell.trim() : '')));
  const isKept = (at: number): boolean =>
    !hasHeader || Boolean(header[at]?.trim()) || rows.some((row) => row[at]?.trim());
  const type = isOff('inferSchema') ? STRING : UNKNOWN;
  const fields = names.filter((_, at) => isKept(at)).map((name) => ({ name, type }));
  const isPlain = table.isClean && !names.some((name) => name.includes('\uFFFD') || name.includes(quoteChar));
  const isSettled =
    even.length === 1 ||
    tables.every((other) => other === table || other.records.every((record) => record.length === 1));
  const hasTitleShape =
    hasHeader && filled(header) < header.length - 1 && rows.some((row) => filled(row) > filled(header) + 1);
  return {
    fields,
    isHeaderEvident: standsAboveFigures(header, rows),
    complete: isPlain && isSettled && !hasTitleShape && (fields.length === names.length || table.isAll),
  };
}

const filled = (record: string[]): number => record.filter((cell) => cell.trim() !== '').length;

const NAME = /^\s*(?:(?!(?:n\/?a|nan|null|none|unknown)\s*$)[\p{L}_#][^@]*)?$/iu;
const FIGURE = /^\s*(?:[-+]?\d[\d\s.,:/TZ+-]*)?$/;

function standsAboveFigures(header: string[], rows: string[][]): boolean {
  const holdsFigures = (at: number): boolean =>
    rows.some((row) => row[at]?.trim()) && rows.every((row) => FIGURE.test(row[at] ?? ''));
  return header.every((cell) => NAME.test(cell)) && header.some((cell, at) => cell.trim() && holdsFigures(at));
}

/** The first full record, if it holds distinct words, has a few emptier ones above it, and heads an even table. */
function headerBelowTitle(records: string[][]): string[] | undefined {
  const width = records.at(-1)?.length ?? 0;
  const at = records.findIndex((record) => filled(record) === width);
  const [first = [], header = []] = [records[0], records[at]];
  const hasIndex = !first[0]?.trim() && filled(first) === width - 1; // As pandas writes its index.
  const table = records.slice(at);
  const isWords = new Set(header.filter((cell) => /\p{L}/u.test(cell))).size === width;
  const isBelow = at > 0 && at < Math.min(MOST_TITLE_RECORDS, table.length) && filled(first) < width && !hasIndex;
  // A quote that is left in a cell shows that the separator is wrong.
  const isProse = /\p{L}/u.test(first.join('')) && !first.join('').includes('"');
  return isBelow && isProse && isWords && table.every((record) => record.length === width) ? header : undefined;
}

/** A blank name becomes `_c` and its position, and names that repeat get their position. */
function distinctNames(names: string[]): string[] {
  const uses = new Map<string, number>();
  for (const name of names) uses.set(name.toLowerCase(), (uses.get(name.toLowerCase()) ?? 0) + 1);
  return names.map((name, position) => {
    if (name && uses.get(name.toLowerCase()) === 1) return name;
    let distinct = `${name || '_c'}${position}`;
    while (uses.has(distinct.toLowerCase())) distinct += '_';
    uses.set(distinct.toLowerCase(), 1);
    return distinct;
  });
}
