/** What a running script tells the runner: one line of `EVENT_PREFIX` and JSON each, on standard output. */
import * as z from 'zod';

export const EVENT_PREFIX = '##jobgraph ';

export const runStatus = z.enum(['succeeded', 'failed', 'skipped', 'cancelled']);

export const columnInfo = z.object({ name: z.string(), type: z.string() });

/** Each row lists its values in the order of `columns`. */
export const table = z.object({ columns: z.array(columnInfo), rows: z.array(z.array(z.json())) });

export const runError = z.object({
  /** The cause and the remedy, with no Java stack trace. */
  message: z.string(),
  node: z.string().nullish(),
  /** The node's field at fault, where the runtime itself found the fault. */
  field: z.string().nullish(),
  /** From the node down to the SQL on which Spark failed. */
  path: z.array(z.union([z.string(), z.number()])).nullish(),
  /** The line, from 1, of a `python` node's file. */
  code: z.object({ file: z.string(), line: z.number() }).nullish(),
  /** The piece of SQL, or the column name, that Spark blames. */
  fragment: z.string().nullish(),
  /** Spark's error condition, such as `CAST_INVALID_INPUT`. */
  condition: z.string().nullish(),
});

export const runEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started'), sparkVersion: z.string(), sparkUi: z.string().nullish() }),
  /** It begins again, having written nothing. What it has told so far no longer counts. */
  z.object({ type: z.literal('restarted'), message: z.string() }),
  z.object({ type: z.literal('node'), node: z.string(), state: z.enum(['running', 'done', 'skipped']) }),
  z.object({ type: z.literal('read'), node: z.string(), rows: z.number() }),
  /** How many rows left a node that splits them, by one port. The rows that go on have no `port`. */
  z.object({ type: z.literal('port'), node: z.string(), port: z.string().nullish(), rows: z.number() }),
  z.object({ type: z.literal('schema'), node: z.string(), columns: z.array(columnInfo) }),
  /** A preview reads only so many lines of a source, which has more. */
  z.object({ type: z.literal('head'), node: z.string(), lines: z.number(), infersTypes: z.boolean() }),
  z.object({
    type: z.literal('rule'),
    node: z.string(),
    code: z.string(),
    rule: z.string(),
    target: z.string(),
    severity: z.enum(['pass', 'warn', 'fail']),
    passed: z.boolean(),
    failedCount: z.number(),
    metricValue: z.number().nullish(),
    message: z.string(),
  }),
  /** A few of the rows that broke a node's rules. The last column lists the codes that each broke. */
  z.object({ type: z.literal('failing-rows'), node: z.string(), sample: table }),
  /** A `validate_schema` node's offending rows, per field and in all. */
  z.object({
    type: z.literal('offenders'),
    node: z.string(),
    fields: z.record(z.string(), z.number()),
    rows: z.number(),
  }),
  /** Something that the user should know and that stops nothing, such as a column that stays text. */
  z.object({ type: z.literal('warning'), node: z.string(), message: z.string() }),
  z.object({ type: z.literal('debug'), node: z.string(), text: z.string() }),
  /** What an incremental source has taken, such as "3 new files". */
  z.object({ type: z.literal('batch'), node: z.string(), text: z.string(), isEmpty: z.boolean() }),
  /** How much of an incremental source a destination has: told when the state is read, and when it has moved. */
  z.object({
    type: z.literal('mark'),
    node: z.string(),
    destination: z.string(),
    by: z.enum(['file', 'column', 'version', 'offset']),
    /** Such as "12 files" or "updated_at 2026-01-31 10:00:00Z". Null where there is no state. */
    text: z.string().nullable(),
    loadedAt: z.string().nullable(),
    /** The state's folder. */
    path: z.string(),
    /** Whether a batch may or may not have reached the destination. */
    isDoubtful: z.boolean(),
  }),
  /** A destination has been committed. */
  z.object({
    type: z.literal('written'),
    node: z.string(),
    path: z.string(),
    mode: z.string(),
    rows: z.number().nullish(),
    inserted: z.number().nullish(),
    updated: z.number().nullish(),
    deleted: z.number().nullish(),
    /** Changes that were ignored, because the destination knew of a newer one. */
    late: z.number().nullish(),
  }),
  /** A table has been optimized, where it has counts of files, or vacuumed. */
  z.object({
    type: z.literal('maintained'),
    node: z.string(),
    path: z.string(),
    filesRemoved: z.number().nullable(),
    filesAdded: z.number().nullable(),
    vacuumed: z.boolean(),
  }),
  /** What a script that inspects a node, such as a preview, found there. Its asker validates `value`. */
  z.object({ type: z.literal('result'), node: z.string(), value: z.json() }),
  z.object({
    type: z.literal('finished'),
    status: runStatus,
    /** Without Spark's start. */
    seconds: z.number(),
    /** Why the run was skipped. */
    reason: z.string().nullish(),
    error: runError.nullish(),
    partlyWritten: z.string().optional(),
  }),
]);

export type RunEvent = z.infer<typeof runEvent>;
export type RunError = z.infer<typeof runError>;
export type Table = z.infer<typeof table>;
export type ColumnInfo = z.infer<typeof columnInfo>;
