/** What is known of a node's rows: what identifies one, and what joins have done to them. */
import type { JobNode } from '../../model/job';
import type { Expression } from '../../syntax/sql/ast';
import { columnsIn, type ColumnName } from '../../syntax/sql/conditions';

/** Past this, nothing is held against a job, since self-joins double its dependencies. */
const MAX_DEPENDENCIES = 400;

export type Side = 'left' | 'right';

/** What a column holds. A new name leaves it the same object. */
export interface Value {
  /** The fan-outs whose copies of a row all have this same value, and those whose copies may differ in it. */
  repeatedBy: readonly FanOut[];
  variesIn: readonly FanOut[];
  /** The outer join that makes it NULL in the rows with no match. */
  padding?: Padding;
  /** The value that it was before the last join, and the input that had it. */
  before?: { value: Value; join: JobNode; side: Side };
}

/** A unique key that somebody named, and so presumably needs whole. */
export interface Grain {
  statedBy: JobNode;
  columns: { name: string; value: Value }[];
}

/** A join on a part of one input's grain, which repeats the rows of the other. */
export interface FanOut {
  join: JobNode;
  /** The input with the grain. */
  side: Side;
  grain: Grain;
  /** The grain's columns that the join leaves open. */
  unmatched: string[];
}

export interface Padding {
  join: JobNode;
  side: Side;
}

/** A functional dependency that may hold. It only ever clears a join of suspicion. */
export interface Dependency {
  from: readonly Value[];
  determines(value: Value): boolean;
}

export interface Rows {
  /** By name in lower case: the columns that transforms have set since `inherited` began. */
  named: ReadonlyMap<string, Value>;
  /** Any other column, known or not. `side` is its qualifier after a join. */
  inherited(name: string, side?: Side): Value;
  grains: readonly Grain[];
  dependencies: readonly Dependency[];
  /** Those whose copies are still there, and those whose unmatched rows are still here and nowhere else. */
  fanOuts: readonly FanOut[];
  paddings: readonly Padding[];
}

/** Any column may have one value in all rows. */
export const IN_DOUBT: Dependency = { from: [], determines: () => true };

export const dependency = (from: readonly Value[], ...to: Value[]): Dependency => ({
  from,
  determines: (value) => to.includes(value),
});

export const bounded = (dependencies: readonly Dependency[]): readonly Dependency[] =>
  dependencies.length > MAX_DEPENDENCIES ? [IN_DOUBT] : dependencies;

export function computedFrom(inputs: readonly Value[]): Value {
  const variesIn = [...new Set(inputs.flatMap((input) => input.variesIn))];
  const repeatedBy = [...new Set(inputs.flatMap((input) => input.repeatedBy))];
  return { variesIn, repeatedBy: repeatedBy.filter((fanOut) => !variesIn.includes(fanOut)) };
}

export function memoized<Key, Result>(make: (key: Key) => Result): (key: Key) => Result {
  const made = new Map<Key, Result>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Result);
}

export function freshRows(dependencies: readonly Dependency[] = []): Rows {
  const inherited = memoized<string, Value>(() => computedFrom([]));
  return { named: new Map(), inherited, grains: [], dependencies, fanOuts: [], paddings: [] };
}

export const valueNamed = (rows: Rows, name: string): Value =>
  rows.named.get(name.toLowerCase()) ?? rows.inherited(name.toLowerCase());

export function sideOf({ parts }: ColumnName): Side | undefined {
  const qualifier = parts.length > 1 ? parts[0]?.text.toLowerCase() : undefined;
  return qualifier === 'l' ? 'left' : qualifier === 'r' ? 'right' : undefined;
}

/** A struct's field counts as its column. */
export function valueOf(rows: Rows, column: ColumnName): Value {
  const side = sideOf(column);
  const name = column.parts[side ? 1 : 0]?.text ?? '';
  return side ? rows.inherited(name.toLowerCase(), side) : valueNamed(rows, name);
}

export const valuesIn = (rows: Rows, expression: Expression): Value[] =>
  columnsIn(expression).map((column) => valueOf(rows, column));

/** The fan-outs whose copies of a row these values cannot tell apart. */
export const unseenBy = (rows: Rows, values: readonly Value[]): FanOut[] =>
  rows.fanOuts.filter((fanOut) => !values.some(({ variesIn }) => variesIn.includes(fanOut)));

/** Tells the values that may be the same in all rows that agree in the `given` ones. */
export function closureOf({ dependencies }: Rows, given: readonly Value[]): (value: Value) => boolean {
  const holding = new Set<Dependency>();
  const isFixed = (value: Value): boolean =>
    given.includes(value) || [...holding].some(({ determines }) => determines(value));
  for (let size = -1; size !== holding.size;) {
    size = holding.size;
    for (const each of dependencies) if (!holding.has(each) && each.from.every(isFixed)) holding.add(each);
  }
  return isFixed;
}
