/** The columns of a plain CSV header. Only the runtime's reader guesses at any other layout. */
import Papa from 'papaparse';
import { optionOf } from '../../catalog/formats/options';
import { asText, type JsonObject } from '../../syntax/json';
import { STRING, UNKNOWN } from '../../syntax/sql/data-type';
import type { FileColumns } from '../columns/model';

const SEPARATORS = [',', ';', '\t', '|'];
const SAMPLE_RECORDS = 200;

/** Undefined unless the first record heads an even table under one separator. */
export function csvColumns(sample: string, isWholeFile: boolean, values: JsonObject): FileColumns | undefined {
  const option = (name: string): string => asText(optionOf(values, name));
  const isOff = (name: string): boolean => String(optionOf(values, name)).toLowerCase() === 'false';
  const skipRows = typeof values.skip_rows === 'number' ? values.skip_rows : 0;
  const lines = sample.split(option('lineSep') || /\r\n|\r|\n/);
  if (lines.slice(0, skipRows + 1).some((line) => /^"?sep=/i.test(line))) return undefined;
  const text = lines.slice(skipRows).join('\n');
  const given = (option('sep') || option('delimiter')).replaceAll('\\t', '\t');
  const quoteChar = optionOf(values, 'quote') === '' ? '\0' : option('quote') || '"';

  const tables = (given ? [given] : SEPARATORS).map((delimiter) => {
    const config = { delimiter, quoteChar, escapeChar: option('escape') || quoteChar, comments: option('comment') };
    const { data } = Papa.parse<string[]>(text, { ...config, newline: '\n', preview: SAMPLE_RECORDS });
    const isCut = !isWholeFile && data.length < SAMPLE_RECORDS;
    return (isCut ? data.slice(0, -1) : data).filter((record) => record.join('').trim() !== '');
  });
  const split = tables.filter(([first = []]) => first.length > 1);
  const [table, rival] = split.length > 0 ? split.filter(isEven) : tables.every(isEven) ? tables.slice(0, 1) : [];
  const [header, ...rows] = table ?? [];
  if (!header || rival) return undefined;

  const names = header.map((cell, at) => (isOff('header') ? `_c${at}` : cell.trim()));
  const isPlain = (name: string): boolean =>
    name !== '' &&
    !name.includes('\uFFFD') &&
    !name.includes(quoteChar) &&
    names.filter((other) => other.toLowerCase() === name.toLowerCase()).length === 1;
  const type = isOff('inferSchema') ? STRING : UNKNOWN;
  return {
    fields: names.filter(isPlain).map((name) => ({ name, type })),
    complete: names.every(isPlain),
    isHeaderEvident: standsAboveFigures(header, rows),
  };
}

const isEven = (records: string[][]): boolean => records.every((record) => record.length === records[0]?.length);

const NAME = /^\s*(?:(?!(?:n\/?a|nan|null|none|unknown)\s*$)[\p{L}_#][^@]*)?$/iu;
const FIGURE = /^\s*(?:[-+]?\d[\d\s.,:/TZ+-]*)?$/;

function standsAboveFigures(header: string[], rows: string[][]): boolean {
  const holdsFigures = (at: number): boolean =>
    rows.some((row) => row[at]?.trim()) && rows.every((row) => FIGURE.test(row[at] ?? ''));
  return header.every((cell) => NAME.test(cell)) && header.some((cell, at) => cell.trim() && holdsFigures(at));
}
