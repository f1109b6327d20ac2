/** The first rows of a sheet of an .xlsx file, without parsing the rest. */
import { Unzip, UnzipInflate } from 'fflate';
import { Parser } from 'htmlparser2';
import { columnPosition } from '../../catalog/formats/excel';

const MAX_UNPACKED_BYTES = 32 * 2 ** 20;
const SHEET_TOP_BYTES = 256 * 1024;

/** Deflate grows a thousandfold at most, so a step overshoots the limit by little. */
const STEP_BYTES = 8 * 1024;

export interface SheetCell {
  /** From 0. */
  position: number;
  /** Undefined for a number, a date or a boolean. */
  text: string | undefined;
}

export interface SheetRow {
  number: number;
  /** Only those that show something. */
  cells: SheetCell[];
}

export interface SheetEntry {
  name: string;
  isVisible: boolean;
  part: string;
}

type Attributes = Record<string, string | undefined>;

export class Workbook {
  private readonly parts = new Map<string, string>();
  readonly sheets: SheetEntry[] = [];

  /** Throws where the bytes are no workbook, or unpack to too much. */
  constructor(bytes: Uint8Array) {
    this.unpack(bytes);
    const targets = new Map<string | undefined, string>();
    this.parse('xl/_rels/workbook.xml.rels', (_, { Id, Type = '', Target = '' }) => {
      if (Type.endsWith('/worksheet')) targets.set(Id, Target.startsWith('/') ? Target.slice(1) : `xl/${Target}`);
    });
    this.parse('xl/workbook.xml', (tag, { name = '', state = 'visible', ...others }) => {
      const part = targets.get(Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1]);
      if (tag === 'sheet' && part) this.sheets.push({ name, isVisible: state === 'visible', part });
    });
    if (this.sheets.length === 0) throw new Error('The workbook has no sheets.');
  }

  topRows({ part }: SheetEntry): { rows: SheetRow[]; isWhole: boolean } {
    const shared = this.sharedStrings();
    const rows: { number: number; cells: { position: number; type: string; value: string }[] }[] = [];
    const onOpen = (tag: string, { r, t = 'n' }: Attributes): void => {
      const row = rows.at(-1);
      if (tag === 'row') rows.push({ number: Number(r ?? (row?.number ?? 0) + 1), cells: [] });
      if (tag !== 'c') return;
      const position = r ? columnPosition(r.replace(/\d/g, '')) : (row?.cells.at(-1)?.position ?? -1) + 1;
      row?.cells.push({ position, type: t, value: '' });
    };
    this.parse(part, onOpen, (text) => {
      const cell = rows.at(-1)?.cells.at(-1);
      if (cell) cell.value += text;
    });
    const isWhole = /<\/(\w+:)?sheetData>|sheetData\s*\/>/.test(this.parts.get(part) ?? '');
    const shown = (isWhole ? rows : rows.slice(0, -1)).map(({ number, cells }) => ({
      number,
      cells: cells.flatMap(({ position, type, value }) => {
        const text = type === 's' && value ? (shared[Number(value)] ?? '') : value;
        return text.trim() ? [{ position, text: /^[nbd]$/.test(type) ? undefined : text }] : [];
      }),
    }));
    return { rows: shown, isWhole };
  }

  private sharedStrings(): string[] {
    const strings: string[] = [];
    this.parse(
      'xl/sharedStrings.xml',
      (tag) => tag === 'si' && strings.push(''),
      (text) => strings.push((strings.pop() ?? '') + text),
    );
    return strings;
  }

  /** `onValue` gets the text of cells and strings, without formulas and phonetic guides. */
  private parse(
    part: string,
    onOpen: (tag: string, attributes: Attributes) => unknown,
    onValue?: (text: string) => unknown,
  ): void {
    const open: string[] = [];
    const handlers = {
      onopentag(name: string, attributes: Attributes): void {
        open.push(name.replace(/.*:/, ''));
        onOpen(open.at(-1) ?? '', attributes);
      },
      onclosetag: (): void => void open.pop(),
      ontext: (text: string): void =>
        void (/^[tv]$/.test(open.at(-1) ?? '') && open.at(-2) !== 'rPh' && onValue?.(text)),
    };
    new Parser(handlers, { xmlMode: true }).end(this.parts.get(part));
  }

  private unpack(bytes: Uint8Array): void {
    let unpacked = 0;
    const unzip = new Unzip((file) => {
      const decoder = new TextDecoder();
      const limit = file.name.includes('/worksheets/') ? SHEET_TOP_BYTES : Infinity;
      let length = 0;
      file.ondata = (error, data) => {
        if (error) throw error;
        unpacked += data.length;
        const text = length < limit ? decoder.decode(data.subarray(0, limit - length), { stream: true }) : '';
        this.parts.set(file.name, (this.parts.get(file.name) ?? '') + text);
        length += data.length;
      };
      if (/\.(xml|rels)$/.test(file.name)) file.start();
    });
    unzip.register(UnzipInflate);
    for (let at = 0; at < bytes.length; at += STEP_BYTES) {
      unzip.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
      if (unpacked > MAX_UNPACKED_BYTES) throw new Error('The workbook is too large to read while typing.');
    }
  }
}
