import { z } from 'zod';
import { table } from './events';
import { runFailure } from './failure';

export const DEFAULT_PREVIEW_ROWS = 1_000;
export const MAX_PREVIEW_ROWS = 10_000;

export const columnProfile = z.object({
  nulls: z.number(),
  /** Of text columns: the values that are empty text, which is not NULL. */
  empty: z.number(),
  distinct: z.number(),
  /** Null where the type has no order, or the column no value. */
  min: z.json(),
  max: z.json(),
  /** Equal ranges for numbers, dates and times; the commonest values for the rest. */
  histogram: z.array(z.object({ label: z.string(), count: z.number() })),
});

/**
 * NULL is `null`; structs and maps are objects and arrays are lists. What JSON cannot hold exactly is text: decimals,
 * dates, times, binary (in hexadecimal), NaN, infinities and integers beyond 2^53.
 */
export const preview = table.extend({
  node: z.string(),
  /** The node has more rows than these. */
  truncated: z.boolean(),
  /** The sources of which only the first `rows` were read, so that totals and joins may differ from a run's. */
  sampled: z.array(z.object({ node: z.string(), rows: z.number() })),
  /** One for each column, describing `rows`. */
  profile: z.array(columnProfile),
  seconds: z.number(),
});

export const previewOutcome = z.discriminatedUnion('status', [
  z.object({ status: z.literal('succeeded'), preview }),
  z.object({ status: z.literal('failed'), error: runFailure }),
  z.object({ status: z.literal('cancelled') }),
]);

export type ColumnProfile = z.infer<typeof columnProfile>;
export type Preview = z.infer<typeof preview>;
export type PreviewOutcome = z.infer<typeof previewOutcome>;
