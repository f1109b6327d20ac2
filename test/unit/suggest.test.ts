import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statistics, suggestRules } from '../../core/suggest/suggest-rules';

const claims = (rows: number, column: object, orders: object[] = []): string[] =>
  suggestRules(statistics.parse({ rows, columns: [{ name: 'x', present: rows, ...column }], orders })).map(
    ({ claim }) => claim,
  );

const numbers = (values: number[]) => ({
  type: 'int',
  distinct: new Set(values).size,
  least: String(Math.min(...values)),
  greatest: String(Math.max(...values)),
  greatestText: String(Math.max(...values)),
  greatestRows: values.filter((value) => value === Math.max(...values)).length,
});

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at + 1);

test('nothing is suggested from fewer than 100 values, however many rows there are', () => {
  expect(claims(99, numbers(upTo(99)))).toEqual([]);
  expect(claims(5_000, { ...numbers(upTo(99)), present: 99 })).toEqual([]);
  expect(claims(100, numbers(upTo(100)))).toEqual(['x is never NULL', 'x is unique']);
});

test('random amounts are seldom taken for a key, and never held to their own range', () => {
  const found = [1e3, 3e3, 1e4, 1e5, 1e6].flatMap((max) => {
    const amounts = fc.array(fc.integer({ min: 0, max }), { minLength: 130, maxLength: 130 });
    return fc
      .sample(amounts, { seed: 3, numRuns: 100, unbiased: true })
      .flatMap((values) => claims(130, numbers(values)));
  });
  expect(found.filter((claim) => claim === 'x is unique').length).toBeLessThan(500 / 20);
  expect(found.filter((claim) => claim.includes('from 0'))).toEqual([]);
});

test('a list of values needs each of them five times, and none that a job file would read otherwise', () => {
  const among = (text: string, rows: number) =>
    claims(500, {
      type: 'string',
      present: 400,
      distinct: 2,
      values: [
        { text: 'a', rows: 400 - rows },
        { text, rows },
      ],
    });
  expect(among('b', 5)).toEqual(['x is a or b']);
  expect([among('b', 4), among('', 9), among('{day}', 9), among('${env:KEY}', 9), among('***', 9)].flat()).toEqual([]);
});

test('two times are in order only if they differ often, and always the same way', () => {
  const order = (counts: object) => claims(0, { type: 'int' }, [{ first: 'a', second: 'b c', ...counts }]);
  expect(order({ after: 100 })).toEqual(['a is never before b c']);
  expect([...order({ before: 99, same: 900 }), ...order({ before: 900, after: 1 })]).toEqual([]);
});
