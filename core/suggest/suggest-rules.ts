/** Turns the statistics of a node's rows into rules that all of them keep, and that chance does not explain. */
import * as z from 'zod';
import type { Unfinished } from '../run/failure';
import { counted } from '../run/wording';
import type { JsonObject } from '../syntax/json';
import { quoteName } from '../syntax/sql/quote';
import { listed } from '../text/spelling';

/** Were 3 values in 100 to break a rule, 100 values would all keep it less than once in 20 times. */
export const FEWEST_VALUES = 100;

/** A value seen fewer times hints at others that were not seen at all. */
const FEWEST_SIGHTINGS = 5;

/** Where values drawn at random would give this many repeats, they give none once in 20 times. */
const FEWEST_EXPECTED_REPEATS = 3;

/** The tops of scales, such as ratings, shares and percentages. */
const SCALE_TOP = /^(1|5|10|100)(\.0+)?$/;

const columnStatistics = z.object({
  name: z.string(),
  type: z.string(),
  /** The values that are not NULL. */
  present: z.number().default(0),
  distinct: z.number().default(0),
  /** Of numbers, or of the last run of digits in each text. */
  least: z.string().nullish(),
  greatest: z.string().nullish(),
  greatestText: z.string().nullish(),
  greatestRows: z.number().default(0),
  /** The `valid_format` that every value has. */
  format: z.string().nullish(),
  /** What every value looks like, with `A`, `a` and `9` for letters and digits; and with one `9` for a run of them. */
  shape: z.string().nullish(),
  looseShape: z.string().nullish(),
  /** All of them, where there are few. */
  values: z.array(z.object({ text: z.string(), rows: z.number() })).nullish(),
});

const count = z.number().default(0);

export const statistics = z.object({
  rows: z.number(),
  columns: z.array(columnStatistics),
  /** For pairs of dates or times, the rows in which the first comes before, with or after the second. */
  orders: z.array(z.object({ first: z.string(), second: z.string(), before: count, same: count, after: count })),
});

export type Statistics = z.infer<typeof statistics>;
type Column = Statistics['columns'][number];

export interface Suggestion {
  /** As a `check` takes it. */
  rule: JsonObject;
  claim: string;
  evidence: string;
}

export interface Suggestions {
  /** How many were measured. */
  rows: number;
  suggestions: Suggestion[];
}

export type SuggestOutcome = ({ status: 'succeeded' } & Suggestions) | Unfinished;

const whole = (value: number): string => value.toLocaleString('en');

export function suggestRules({ rows, columns, orders }: Statistics): Suggestion[] {
  const ofColumns = columns.flatMap((column, index) => {
    if (column.present < FEWEST_VALUES) return [];
    const key = unique(column, rows, index);
    return [notNull(column, rows), key, column.type === 'string' ? validText(column) : !key && range(column)];
  });
  return [...ofColumns, ...orders.map(inOrder)].filter((found) => !!found).filter(isLiteral);
}

export function suggestionsSummary({ rows, suggestions }: Suggestions): string {
  if (rows < FEWEST_VALUES)
    return `No rules: with only ${counted(rows, 'row')}, any could be chance. It takes ${FEWEST_VALUES}.`;
  const found = suggestions.length > 0 ? counted(suggestions.length, 'rule') : 'No rules';
  return `${found} from all ${counted(rows, 'row')}.`;
}

/** A job file would take braces for a placeholder, and asterisks stand where a run has hidden a secret. */
function isLiteral({ rule }: Suggestion): boolean {
  const texts = Object.values(rule).flat();
  return texts.every((text) => typeof text !== 'string' || !/\{\D|\*\*\*/.test(text));
}

function notNull({ name, present }: Column, rows: number): Suggestion | undefined {
  if (present < rows) return undefined;
  const rule = { rule: 'not_null', columns: [name] };
  return { rule, claim: `${name} is never NULL`, evidence: `All ${whole(rows)} rows have a value.` };
}

/** Amounts and times often differ in every row by chance, so a key must be crowded or named as one. */
function unique(column: Column, rows: number, index: number): Suggestion | undefined {
  const { name, type, distinct, least, greatest } = column;
  if (distinct < rows || !/^(string|(tiny|small|big)?int|decimal\(\d+,0\))$/.test(type)) return undefined;
  const isCounter = type !== 'string' || (!column.format && /^[^9]*9[^9]*$/.test(column.looseShape ?? ''));
  const expected = isCounter ? (rows * (rows - 1)) / 2 / (Number(greatest) - Number(least) + 1) : 0;
  const isNamedKey = /^(id|key|uuid|guid)$/i.test(name) || (index === 0 && /([_ ](id|key)|[a-z]I[dD]|_ID)$/.test(name));
  if (!(expected >= FEWEST_EXPECTED_REPEATS) && !isNamedKey) return undefined;
  const why =
    expected >= FEWEST_EXPECTED_REPEATS
      ? `where chance would make about ${whole(Math.round(expected))} pairs equal`
      : 'and it is named as a key';
  const evidence = `All ${whole(rows)} values differ, ${why}.`;
  return { rule: { rule: 'unique', columns: [name] }, claim: `${name} is unique`, evidence };
}

/** The least and greatest values of a sample are chance, so the bounds are zero and the top of a scale. */
function range(column: Column): Suggestion | undefined {
  const { name, present, distinct, greatestText, greatestRows } = column;
  const [least, greatest] = [Number(column.least ?? NaN), Number(column.greatest ?? NaN)];
  if (!(least >= 0) || Number.isNaN(greatest) || distinct < 2) return undefined;
  const span = `All ${whole(present)} values lie from ${least} to ${greatest}`;
  if (!SCALE_TOP.test(greatestText ?? '') || greatestRows < FEWEST_SIGHTINGS)
    return { rule: { rule: 'range', column: name, min: 0 }, claim: `${name} is never negative`, evidence: `${span}.` };
  return {
    rule: { rule: 'range', column: name, min: 0, max: greatest },
    claim: `${name} is from 0 to ${greatest}`,
    evidence: `${span}, and ${whole(greatestRows)} are exactly ${greatest}.`,
  };
}

function validText({ name, present, distinct, values, format, shape, looseShape }: Column): Suggestion | undefined {
  const valid = (test: JsonObject, claim: string, evidence: string): Suggestion => ({
    rule: { rule: 'invalid_count', column: name, ...test },
    claim: `${name} ${claim}`,
    evidence,
  });
  const all = `All ${whole(present)} values, ${whole(distinct)} of them different,`;
  if (format)
    return distinct > 1 ? valid({ valid_format: format }, `has the format ${format}`, `${all} have it.`) : undefined;
  if (values) {
    const texts = values.map(({ text }) => text);
    const rarest = Math.min(...values.map(({ rows }) => rows));
    if (distinct < 2 || rarest < FEWEST_SIGHTINGS || texts.some((text) => !isCategory(text))) return undefined;
    const evidence = `All ${whole(present)} values are among these ${distinct}, and the rarest comes ${whole(rarest)} times.`;
    return valid({ valid_values: texts }, `is ${listed(texts, 'or')}`, evidence);
  }
  // Words of one length are no code.
  const code = [shape, looseShape].find((each) => each && /9|^A+$/.test(each));
  if (!code) return undefined;
  const pattern = patternOf(code, code !== shape);
  return valid({ valid_regex: pattern }, `matches ${pattern}`, `${all} do.`);
}

/** Blank text is a gap in the data, and the runtime's stand-in for a long one starts with a space. */
const isCategory = (text: string): boolean => text !== '' && text === text.trim();

const CLASSES: Record<string, string> = { A: '[A-Z]', a: '[a-z]', 9: '[0-9]' };

function patternOf(shape: string, anyDigits: boolean): string {
  const body = shape.replace(/([Aa9])\1*|[\\^$.*+?()[\]{}|]/g, (run, letter: string | undefined) => {
    if (letter === undefined) return `\\${run}`;
    return CLASSES[letter] + (anyDigits && letter === '9' ? '+' : run.length > 1 ? `{${run.length}}` : '');
  });
  return `^${body}$`;
}

function inOrder({ first, second, before, same, after }: Statistics['orders'][number]): Suggestion | undefined {
  const differing = before + after;
  if (Math.min(before, after) > 0 || differing < FEWEST_VALUES) return undefined;
  const [earlier, later] = before > 0 ? [first, second] : [second, first];
  return {
    rule: { rule: 'expression', condition: `${quoteName(later)} >= ${quoteName(earlier)}` },
    claim: `${later} is never before ${earlier}`,
    evidence: `It is later in ${whole(differing)} of the ${whole(differing + same)} rows that have both, and earlier in none.`,
  };
}
