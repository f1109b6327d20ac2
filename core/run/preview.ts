import type { Table } from './events';
import type { Unfinished } from './failure';

export const DEFAULT_PREVIEW_ROWS = 1_000;
export const MAX_PREVIEW_ROWS = 10_000;

export type CellValue = Table['rows'][number][number];

export interface ColumnProfile {
  nulls: number;
  /** Of text columns: the values that are empty text, which is not NULL. */
  empty: number;
  distinct: number;
  /** Null where the type has no order, or the column no value. */
  min: CellValue;
  max: CellValue;
  /** Equal ranges for numbers, dates and times; the commonest values for the rest. */
  histogram: { label: string; count: number }[];
}

/** A source whose columns and types are those of its first lines alone. A run may find others. */
export interface TypeSample {
  node: string;
  lines: number;
}

/**
 * NULL is `null`; structs and maps are objects and arrays are lists. What JSON cannot hold exactly is text: decimals,
 * dates, times, binary (in hexadecimal), NaN, infinities and integers beyond 2^53.
 */
export interface Preview extends Table {
  node: string;
  /** The node has more rows than these. */
  truncated: boolean;
  /** The sources of which only the first `rows` were read, so that totals and joins may differ from a run's. */
  sampled: { node: string; rows: number }[];
  typeSample?: TypeSample;
  /** Of each incremental source behind it, the next batch, which is all that was read. Null where it was read whole. */
  increments: { node: string; batch: { text: string; isEmpty: boolean } | null }[];
  /** What its sources reported, such as why a column stays text. */
  warnings: { node: string; message: string }[];
  /** One for each column, describing `rows`. */
  profile: ColumnProfile[];
  seconds: number;
}

export type PreviewOutcome = { status: 'succeeded'; preview: Preview } | Unfinished;
