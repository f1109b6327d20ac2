/** Writes .xlsx files as Excel does, with no help from the library that reads them. */
import { strToU8, zipSync } from 'fflate';

/** `xml` is all that follows `<c r="…"`. */
export type Cell = string | number | boolean | null | Date | { xml: string };

export interface SheetSpec {
  /** From row 1 and column A. */
  rows: Cell[][];
  hidden?: boolean;
}

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const CONTENT = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/** The styles from 1: a date with a time, 00000, a time of day, and elapsed hours. */
const STYLES =
  `<styleSheet ${MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>` +
  `<cellXfs>${[0, 22, 164, 21, 46].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`;

export const padded = (value: number): Cell => ({ xml: ` s="2"><v>${value}</v>` });
export const timeOfDay = (days: number): Cell => ({ xml: ` s="3"><v>${days}</v>` });
export const elapsed = (days: number): Cell => ({ xml: ` s="4"><v>${days}</v>` });
export const errorCell = (code: string): Cell => ({ xml: ` t="e"><v>${code}</v>` });
export const formula = (result: number | string | null): Cell => ({
  xml: `${typeof result === 'string' ? ' t="str"' : ''}><f>1+1</f><v>${result ?? ''}</v>`,
});

export function workbook(
  sheets: Record<string, SheetSpec | Cell[][]>,
  otherParts: Record<string, Uint8Array> = {},
): Uint8Array {
  const strings: string[] = [];
  const cellXml = (cell: Exclude<Cell, null>): string => {
    if (typeof cell === 'string') return ` t="s"><v>${strings.push(cell) - 1}</v>`;
    if (typeof cell === 'boolean') return ` t="b"><v>${Number(cell)}</v>`;
    if (cell instanceof Date) return ` s="1"><v>${cell.getTime() / 86_400_000 + 25_569}</v>`;
    return typeof cell === 'number' ? `><v>${cell}</v>` : cell.xml;
  };
  const rowXml = (cells: Cell[], above: number): string => {
    const place = (at: number): string => `${String.fromCharCode(65 + at)}${above + 1}`;
    const filled = cells.map((cell, at) => (cell === null ? '' : `<c r="${place(at)}"${cellXml(cell)}</c>`));
    return `<row r="${above + 1}">${filled.join('')}</row>`;
  };
  const specs = Object.entries(sheets).map(([name, spec], at) => ({
    name,
    id: at + 1,
    ...(Array.isArray(spec) ? { rows: spec, hidden: false } : spec),
  }));
  const each = (xml: (spec: (typeof specs)[number]) => string): string => specs.map(xml).join('');
  const texts: Record<string, string> = {
    '[Content_Types].xml':
      '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">' +
      `<Override PartName="/xl/workbook.xml" ContentType="${CONTENT}.sheet.main+xml"/>` +
      `<Override PartName="/xl/sharedStrings.xml" ContentType="${CONTENT}.sharedStrings+xml"/></Types>`,
    'xl/workbook.xml':
      `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><sheets>` +
      each(
        ({ name, id, hidden }) =>
          `<sheet name="${name}" sheetId="${id}"${hidden ? ' state="hidden"' : ''} r:id="r${id}"/>`,
      ) +
      '</sheets></workbook>',
    'xl/_rels/workbook.xml.rels':
      '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">' +
      each(
        ({ id }) => `<Relationship Id="r${id}" Type="${RELATIONSHIPS}/worksheet" Target="worksheets/sheet${id}.xml"/>`,
      ) +
      '</Relationships>',
    'xl/styles.xml': STYLES,
  };
  for (const { id, rows } of specs) {
    // Some programs state a size that is too small, as here.
    texts[`xl/worksheets/sheet${id}.xml`] =
      `<worksheet ${MAIN}><dimension ref="A1:A1"/><sheetData>${rows.map(rowXml).join('')}</sheetData></worksheet>`;
  }
  const items = strings.map(
    (text) => `<si><t xml:space="preserve">${text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</t></si>`,
  );
  texts['xl/sharedStrings.xml'] = `<sst ${MAIN}>${items.join('')}</sst>`;
  return zipSync({
    ...Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, strToU8(text)])),
    ...otherParts,
  });
}

/** A workbook that says of its last part that it unpacks to this many bytes. */
export function declaringSize(book: Uint8Array, bytes: number): Uint8Array {
  const copy = Buffer.from(book);
  copy.writeUInt32LE(bytes, copy.lastIndexOf('PK\x01\x02', undefined, 'latin1') + 24);
  return copy;
}

const TABLE: Cell[][] = [
  ['id', 'name', 'amount'],
  [1, 'a', 2.5],
];

/** Tops of sheets, each with the row of the header under its title, which the editor and a run must both find. */
export const SHEET_TOPS: [rows: Cell[][], headerRow: number | null][] = [
  [TABLE, null],
  [[[], [], ...TABLE], null],
  [[['Sales of May'], ...TABLE], 2],
  [[['Sales'], ['Exported', new Date(0)], [], ...TABLE], 4],
  [[['Sales'], ['region', 2025, 2026], ['north', 1, 2]], 2],
  [[['Sales'], [], ['id'], [1]], 3],
  [[['Sales'], ['from', 'to'], ['a', 'b']], 2],
  [
    [
      [null, 'name'],
      [0, 'a'],
      [1, 'b'],
    ],
    null,
  ],
  [
    [
      ['id', 'name'],
      [1, 'a', 'a note'],
    ],
    null,
  ],
  [[['from', 'to'], [], ['a', 'b'], ['c', 'd']], null],
];
