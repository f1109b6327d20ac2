/** A job against a git ref: what is asked, and what comes of it. */
import * as z from 'zod';
import { table } from '../run/events';
import type { Unfinished } from '../run/failure';
import { counted } from '../run/wording';
import { listed } from '../text/spelling';
import { CHANGES, type JobDiff } from './job-diff';

export const DEFAULT_SAMPLES = 5;
export const MAX_SAMPLES = 1_000;

export interface DataOptions {
  /** The columns that pair the rows of every destination that has them all. The others go by their `merge_keys`. */
  key?: string[];
  /** By destination, and before `key`. With an empty list its rows are not paired. */
  keys?: Record<string, string[]>;
  /** Columns whose values are not compared. */
  ignore?: string[];
  /** How many rows to show of each kind of change. */
  samples?: number;
}

const row = table.shape.rows.element;

/** What `inspection/row_diff.py` reports. */
export const rowDiff = z.object({
  /** How many rows reach the destination. Null in a version that lacks it. */
  before: z.number().nullable(),
  after: z.number().nullable(),
  added: z.number(),
  removed: z.number(),
  changed: z.number(),
  /** Without any, a changed row counts as one removed and one added. */
  keys: z.array(z.string()),
  /** How many keys have several rows that differ in one version. Those pair in the order of their values. */
  repeatedKeys: z.number(),
  /** Of both versions, with the type in each. Rows are compared by those that both have. */
  columns: z.array(
    z.object({ name: z.string(), before: z.string().nullable(), after: z.string().nullable(), changed: z.number() }),
  ),
  /** Each row is in the order of `columns`, and `differing` holds places in it. */
  rows: z.array(z.object({ before: row.nullable(), after: row.nullable(), differing: z.array(z.number()) })),
});

export type RowDiff = z.infer<typeof rowDiff>;

export interface DestinationDiff extends RowDiff {
  node: string;
  /** The nodes above it that ran once for each version, and need not give the same rows twice. */
  unrepeatable: string[];
  /** Its own fields that changed and that act after its rows have arrived, such as `mode`. */
  writeChanges: string[];
}

export interface JobComparison {
  /** As it was given. */
  ref: string;
  commit: string;
  /** The version that has no such file, if one has none. */
  missing: 'before' | 'after' | null;
  diff: JobDiff;
  /** Null unless the data was asked for. */
  data: DestinationDiff[] | null;
}

export type ComparisonOutcome = { status: 'succeeded'; comparison: JobComparison } | Unfinished;

/** A branch, a tag, or a commit that changed the file. */
export interface GitRef {
  name: string;
  kind: 'branch' | 'remote' | 'tag' | 'commit';
  subject: string;
  /** ISO 8601. */
  date: string;
}

export const hasRowChanges = (diff: RowDiff): boolean => CHANGES.some((change) => diff[change] > 0);

/** Such as `3 added, 1 changed (8 rows before, 11 now)`. */
export function rowSummaryOf(diff: RowDiff): string {
  const { before, after } = diff;
  if (before === null) return `new, with ${counted(after ?? 0, 'row')}`;
  if (after === null) return `removed, with ${counted(before, 'row')}`;
  if (!hasRowChanges(diff)) return `no row differs (${counted(after, 'row')})`;
  const counts = CHANGES.filter((change) => diff[change] > 0).map(
    (change) => `${diff[change].toLocaleString('en')} ${change}`,
  );
  return `${counts.join(', ')} (${counted(before, 'row')} before, ${after.toLocaleString('en')} now)`;
}

/** What became of each column that is not as it was, such as `int → bigint, changed in 2 rows`. */
export function columnChangesOf({ before, after, columns }: RowDiff): { name: string; text: string }[] {
  if (before === null || after === null) return [];
  return columns.flatMap(({ name, before: was, after: is, changed }) => {
    const shape = was === null ? `added (${is})` : is === null ? `removed (${was})` : was !== is && `${was} → ${is}`;
    const text = [shape, changed > 0 && `changed in ${counted(changed, 'row')}`].filter(Boolean).join(', ');
    return text ? [{ name, text }] : [];
  });
}

/** What a reader must know to trust the counts. */
export function caveatsOf(diff: DestinationDiff): string[] {
  const { before, after, keys, repeatedKeys, added, removed, unrepeatable, writeChanges } = diff;
  if (before === null || after === null) return [];
  const isUnpaired = keys.length === 0 && added > 0 && removed > 0;
  return [
    isUnpaired && 'With no key, a changed row counts as one removed and one added.',
    repeatedKeys > 0 && `Several rows share ${counted(repeatedKeys, 'key')}. They pair in the order of their values.`,
    unrepeatable.length > 0 &&
      hasRowChanges(diff) &&
      `The rows of ${listed(unrepeatable, 'and')} may differ from one run to the next.`,
    writeChanges.length > 0 &&
      `These rows are as they arrive, so the change of ${listed(writeChanges, 'and')} does not show in them.`,
  ].filter((caveat) => caveat !== false);
}
