import type { Table } from './events';
import type { CellValue, ColumnProfile } from './preview';

type Histogram = ColumnProfile['histogram'];

const BARS = 10;
const LONGEST_LABEL = 40;

/** How the values of a type lie on a line, and how a place on that line is named. */
interface Scale {
  place(value: CellValue): number;
  label(place: number): string;
  /** No value lies between two places this far apart. */
  unit?: number;
}

const DAY = 86_400_000;

function scaleOf(type: string): Scale | undefined {
  const time = (value: CellValue): number => Date.parse(`${String(value).replace(' ', 'T')}Z`);
  const label = (place: number): string => String(Number(place.toPrecision(6)));
  if (/^(tiny|small|big)?int$/.test(type)) return { place: Number, label: String, unit: 1 };
  if (/^(float$|double$|decimal)/.test(type)) return { place: Number, label };
  if (type === 'date') {
    return { place: (value) => time(`${String(value)} 00:00`), label: (place) => isoText(place, 10), unit: DAY };
  }
  return type.startsWith('timestamp') ? { place: time, label: (place) => isoText(place, 19) } : undefined;
}

export function profileColumns({ columns, rows }: Table): ColumnProfile[] {
  return columns.map(({ type }, index) => {
    const values = rows.map((row) => row[index] ?? null).filter((value) => value !== null);
    const counts = new Map<string, number>();
    for (const text of values.map(textOf)) counts.set(text, (counts.get(text) ?? 0) + 1);
    const scale = scaleOf(type);
    const sorted = sortedValues(values, type, scale);
    return {
      nulls: rows.length - values.length,
      empty: type === 'string' ? (counts.get('') ?? 0) : 0,
      distinct: counts.size,
      min: sorted[0] ?? null,
      max: sorted.at(-1) ?? null,
      histogram: scale ? ranges(values, scale) : commonest(counts),
    };
  });
}

function sortedValues(values: CellValue[], type: string, scale: Scale | undefined): CellValue[] {
  if (/^(array|map|struct|variant|interval)/.test(type)) return [];
  const byText = (a: CellValue, b: CellValue): number => (textOf(a) < textOf(b) ? -1 : textOf(a) > textOf(b) ? 1 : 0);
  if (!scale) return values.toSorted(byText);
  // Long integers and microseconds differ by less than a double can tell.
  const exactly = (a: CellValue, b: CellValue): number => (textOf(a).startsWith('-') ? byText(b, a) : byText(a, b));
  return values
    .map((value) => ({ value, place: scale.place(value) }))
    .filter(({ place }) => !Number.isNaN(place))
    .sort((a, b) => a.place - b.place || exactly(a.value, b.value))
    .map(({ value }) => value);
}

function ranges(values: CellValue[], { place, label, unit = 0 }: Scale): Histogram {
  const places = values.map(place).filter(Number.isFinite);
  const others = places.length < values.length ? [{ label: 'other', count: values.length - places.length }] : [];
  if (places.length === 0) return others;
  const [low, high] = [Math.min(...places), Math.max(...places)];
  const width = unit ? Math.ceil((high - low + unit) / unit / BARS) * unit : high / BARS - low / BARS;
  if (low === high || width === 0) return [{ label: label(low), count: places.length }, ...others];
  const barOf = (place: number): number => Math.min(BARS - 1, Math.floor((place - low) / width));
  const counts = new Array<number>(barOf(high) + 1).fill(0);
  for (const bar of places.map(barOf)) counts[bar] = (counts[bar] ?? 0) + 1;
  const bars = counts.map((count, bar) => {
    const [from, to] = [low + bar * width, Math.min(high, low + (bar + 1) * width - unit)].map(label);
    return { label: from === to ? `${from}` : `${from} – ${to}`, count };
  });
  return [...bars, ...others];
}

function commonest(counts: Map<string, number>): Histogram {
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, BARS)
    .map(([text, count]) => ({
      label: text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text,
      count,
    }));
}

function textOf(value: CellValue): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function isoText(time: number, length: number): string {
  return new Date(time).toISOString().slice(0, length).replace('T', ' ');
}
