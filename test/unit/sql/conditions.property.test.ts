import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rejectedNull } from '../../../core/syntax/sql/conditions';
import { parseSqlExpression } from '../../../core/syntax/sql/parse';

type Truth = boolean | null;

/** A condition over `l` and a NULL `r`, with its value in SQL's logic for each value of `l`. */
interface Condition {
  sql: string;
  on(l: Truth): Truth;
}

const not = (value: Truth): Truth => (value === null ? null : !value);
const and = (a: Truth, b: Truth): Truth => (a === false || b === false ? false : a && b);
const or = (a: Truth, b: Truth): Truth => not(and(not(a), not(b)));

const LEAVES: Condition[] = [
  { sql: 'l', on: (l) => l },
  { sql: 'r', on: () => null },
  { sql: 'r = l', on: () => null },
  { sql: 'r <=> l', on: (l) => l === null },
  { sql: 'r IS NULL', on: () => true },
  { sql: 'r IS NOT TRUE', on: () => true },
  { sql: 'r NOT IN (l, true)', on: () => null },
  { sql: 'l IN (r, true)', on: (l) => l || null },
  { sql: 'l NOT BETWEEN r AND false', on: (l) => l || null },
  { sql: 'coalesce(r, l)', on: (l) => l },
];

const { condition } = fc.letrec<{ condition: Condition }>((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...LEAVES),
    tie('condition').map((inner): Condition => ({ sql: `NOT (${inner.sql})`, on: (l) => not(inner.on(l)) })),
    fc
      .array(fc.array(tie('condition'), { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 })
      .map((choices): Condition => ({
        sql: `(${choices.map((terms) => terms.map(({ sql }) => sql).join(' AND ')).join(' OR ')})`,
        on: (l) => choices.map((terms) => terms.map((term) => term.on(l)).reduce(and)).reduce(or),
      })),
  ),
}));

test('a condition that is said to reject NULL is true of no row with one', () => {
  const rejecting = fc
    .sample(condition, { seed: 1, numRuns: 2_000 })
    .filter(({ sql }) => rejectedNull(parseSqlExpression(sql).tree, ({ parts }) => parts[0]?.text === 'r'));
  expect(rejecting.length).toBeGreaterThan(200);
  expect(rejecting.filter(({ on }) => [true, false, null].some(on)).map(({ sql }) => sql)).toEqual([]);
});
