/** Spark's plan grows with the square of a chain of one-column calls, so edits that are independent share a call. */
import { call, chain, dictionary, literal, type Python } from '../syntax/python';

export type ColumnEdit =
  /** `sql` is the text that `value` evaluates, which tells the columns that it may read. */
  | { kind: 'set'; name: string; value: Python; sql: string }
  | { kind: 'rename'; name: string; to: string }
  /** `names` is the code of a list, where `name` is a parameter. */
  | { kind: 'drop'; name: string; names?: string };

/** Spark gets a batch's sets, then its renames, then its drops. */
const PHASE = { set: 0, rename: 1, drop: 2 };

// These read columns without naming them, or multiply the rows.
const STANDS_ALONE = /[(,.]\s*\*|\b(identifier|(pos)?explode(_outer)?|inline(_outer)?|stack|json_tuple)\s*\(|`[^`]*\{/i;

/** The edits in order, as few calls as keep their meaning. */
export function batchEdits(edits: ColumnEdit[]): Python[] {
  const batches: ColumnEdit[][] = [];
  for (const edit of edits) {
    const batch = batches.at(-1);
    if (batch?.every((earlier) => canShare(earlier, edit))) batch.push(edit);
    else batches.push([edit]);
  }
  return batches.map(batchCalls);
}

function canShare(earlier: ColumnEdit, later: ColumnEdit): boolean {
  if (PHASE[earlier.kind] < PHASE[later.kind] || (earlier.kind === 'drop' && later.kind === 'drop')) return true;
  if (earlier.kind === 'drop' && earlier.names) return false;
  if ([earlier, later].some((edit) => edit.kind === 'set' && STANDS_ALONE.test(edit.sql))) return false;
  return namesOf(earlier).every(
    (name) => !namesOf(later).includes(name) && !(later.kind === 'set' && mentions(later.sql, name)),
  );
}

const namesOf = (edit: ColumnEdit): string[] =>
  (edit.kind === 'rename' ? [edit.name, edit.to] : [edit.name]).map((name) => name.toLowerCase());

function mentions(sql: string, name: string): boolean {
  const text = sql.toLowerCase();
  if (!/^\w+$/.test(name)) return text.replaceAll('`', '').includes(name.replaceAll('`', ''));
  return text.includes(name) && text.split(/\W+/).includes(name);
}

function batchCalls(batch: ColumnEdit[]): Python {
  const sets = batch.flatMap((edit): [string, Python][] => (edit.kind === 'set' ? [[edit.name, edit.value]] : []));
  const renames = batch.flatMap((edit): [string, Python][] =>
    edit.kind === 'rename' ? [[edit.name, literal(edit.to)]] : [],
  );
  const drops = batch
    .filter((edit) => edit.kind === 'drop')
    .map(({ name, names }) => (names ? `*${names}` : literal(name)));
  return chain(
    oneOrMany('.withColumn', '.withColumns', sets),
    oneOrMany('.withColumnRenamed', '.withColumnsRenamed', renames),
    drops.length > 0 ? call('.drop', drops) : '',
  );
}

function oneOrMany(one: string, many: string, entries: [string, Python][]): Python {
  const [first, second] = entries;
  if (!first) return '';
  return second ? call(many, [dictionary(entries)]) : call(one, [literal(first[0]), first[1]]);
}
