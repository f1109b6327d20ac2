import fc from 'fast-check';
import { expect, test } from 'vitest';
import { previewAsJson, previewAsWords } from '../../../cli/preview';
import type { Table } from '../../../core/run/events';
import { profileColumns } from '../../../core/run/profile';

const profileOf = (type: string, values: Table['rows'][number]) =>
  profileColumns({ columns: [{ name: 'a', type }], rows: values.map((value) => [value]) })[0];

test('text: NULL is told from empty, and the commonest values come first', () => {
  expect(profileOf('string', ['b', null, '', 'b', 'null'])).toEqual({
    nulls: 1,
    empty: 1,
    distinct: 3,
    min: '',
    max: 'null',
    histogram: [
      { label: 'b', count: 2 },
      { label: '', count: 1 },
      { label: 'null', count: 1 },
    ],
  });
});

test('numbers order by value, also where they travel as text', () => {
  expect(profileOf('decimal(5,2)', ['10.00', '9.50', '-1.00'])).toMatchObject({ min: '-1.00', max: '10.00' });
  expect(profileOf('bigint', ['9007199254740993', '9007199254740992'])?.max).toBe('9007199254740993');
  expect(profileOf('double', [1, 'NaN', 'Infinity'])).toMatchObject({
    max: 'Infinity',
    histogram: [
      { label: '1', count: 1 },
      { label: 'other', count: 2 },
    ],
  });
});

test('whole numbers and dates get whole ranges', () => {
  expect(profileOf('int', [1, 3, 3])?.histogram).toEqual([
    { label: '1', count: 1 },
    { label: '2', count: 0 },
    { label: '3', count: 2 },
  ]);
  expect(profileOf('date', ['2026-01-01', '2026-01-20'])?.histogram.at(-1)).toEqual({
    label: '2026-01-19 – 2026-01-20',
    count: 1,
  });
});

test('nested values and an empty column have no range', () => {
  expect(profileOf('array<int>', [[1], [1], []])).toMatchObject({ distinct: 2, min: null, max: null });
  expect(profileOf('int', [null])).toMatchObject({ nulls: 1, distinct: 0, min: null, histogram: [] });
});

test('a histogram of numbers counts every value once', () => {
  const column = fc.oneof(
    fc.tuple(fc.constant('double'), fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }))),
    fc.tuple(fc.constant('bigint'), fc.array(fc.maxSafeInteger())),
  );
  fc.assert(
    fc.property(column, ([type, values]) => {
      const bars = profileOf(type, values)?.histogram ?? [];
      expect(bars.length).toBeLessThanOrEqual(10);
      expect(bars.reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('the command line keeps repeated columns and exact decimals, and lets no data steer the terminal', () => {
  const columns = [
    { name: 'id', type: 'string' },
    { name: 'id', type: 'decimal(38,2)' },
  ];
  const rows = [
    ['\u001b[2Ja\nb', '1.50'],
    ['', '12345678901234567.89'],
    ['NULL', null],
  ];
  const preview = {
    node: 'n',
    columns,
    rows,
    truncated: true,
    increments: [],
    sampled: [{ node: 'big', rows: 10_000 }],
    warnings: [{ node: 'big', message: 'It stays text.' }],
    profile: [],
    seconds: 0,
  };
  expect(JSON.parse(previewAsJson(preview)).rows.slice(0, 2)).toEqual([
    { id: '\u001b[2Ja\nb', id_2: 1.5 },
    { id: '', id_2: '12345678901234567.89' },
  ]);
  expect(previewAsWords(preview).split('\n').slice(2)).toEqual([
    'a\\nb    1.50',
    '""      12345678901234567.89',
    '"NULL"  NULL',
    '',
    'The first 3 rows. Raise --limit for more.',
    'This is a sample: only the first 10,000 rows of big were read.',
    'big: warning: It stays text.',
  ]);
});
