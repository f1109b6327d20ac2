import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import type { Json } from '../../../core/syntax/json';
import { cellText, sortedRows, tableText } from '../../../webview/run/cells';
import { cellAfterKey } from '../../../webview/run/grid-selection';

const SEED = { seed: 6, numRuns: 200 };
const column = (type: string, name = 'c') => ({ name, type });

function sorted(type: string, values: Json[], descending = false): Json[] {
  const rows = values.map((value) => [value]);
  return sortedRows(rows, [column(type)], { column: 0, descending }).flat();
}

describe('sorting', () => {
  test('puts NULL last either way, and NaN above every number', () => {
    const values = [2, null, 'NaN', -10, 'Infinity', 10];
    expect(sorted('double', values)).toEqual([-10, 2, 10, 'Infinity', 'NaN', null]);
    expect(sorted('double', values, true)).toEqual(['NaN', 'Infinity', 10, 2, -10, null]);
  });

  test('orders digits in a text column as text', () => {
    expect(sorted('string', ['9', '10', ''])).toEqual(['', '10', '9']);
  });

  test('orders integers exactly, also beyond what a double holds', () => {
    const nearby = fc.tuple(fc.constantFrom(0n, 10n ** 18n, -(10n ** 18n)), fc.bigInt(-20n, 20n));
    fc.assert(
      fc.property(fc.array(nearby), (pairs) => {
        const numbers = pairs.map(([base, step]) => base + step);
        const expected = numbers.toSorted((a, b) => Number(a - b));
        expect(sorted('bigint', numbers.map(String))).toEqual(expected.map(String));
      }),
      SEED,
    );
  });
});

describe('copying', () => {
  test('keeps formulas and padded numbers as text, and negative numbers as numbers', () => {
    const rows = [
      ['=SUM(A1)', '-1.50'],
      [' @cmd', null],
      ['00123', '2.00'],
      ['', null],
    ];
    expect(tableText(rows, [column('string', '+name'), column('decimal(9,2)', 'price')], true).split('\n')).toEqual([
      "'+name\tprice",
      "'=SUM(A1)\t-1.50",
      "' @cmd\t",
      "'00123\t2.00",
      '""\t',
    ]);
  });

  test('guards what would lose digits, and nothing else', () => {
    const copied = (type: string, ...values: Json[]) =>
      tableText(
        values.map((value) => [value]),
        [column(type)],
        false,
      ).split('\n');
    expect(copied('string', '12E3', '1.10', '007.5', '1.5', '12')).toEqual(["'12E3", "'1.10", "'007.5", '1.5', '12']);
    expect(copied('bigint', '1234567890123456789', -5)).toEqual(["'1234567890123456789", '-5']);
    expect(copied('decimal(38,18)', '1.500000000000000000')).toEqual(['1.500000000000000000']);
    expect(copied('double', 0.30000000000000004)).toEqual(['0.30000000000000004']);
  });

  test('gives any text one cell, which starts no formula', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a1 =+-@"\t\n\r,'), minLength: 1 });
    fc.assert(
      fc.property(text, (value) => {
        const copied = tableText([[value, 'next']], [column('string'), column('string')], false);
        const [cells] = Papa.parse<string[]>(copied, { delimiter: '\t', newline: '\n' }).data;
        expect(cells?.map((cell) => cell.replace(/^'/, ''))).toEqual([value, 'next']);
        expect(cells?.[0]).not.toMatch(/^\s*[=+\-@]/);
      }),
      SEED,
    );
  });
});

test('a cell shows the spaces at its ends and its line breaks', () => {
  expect(cellText(' a b\r\nc  ')).toBe('·a b↵c··');
});

test('no key leads out of the grid', () => {
  const keys = fc.constantFrom('ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Home', 'End', 'PageUp', 'PageDown');
  fc.assert(
    fc.property(
      fc.nat(30),
      fc.integer({ min: 1, max: 5 }),
      fc.array(fc.tuple(keys, fc.boolean())),
      (rows, columns, presses) => {
        const size = { firstRow: -1, rows, columns, rowsPerPage: 7 };
        let cell = { row: -1, column: 0 };
        for (const [key, far] of presses) {
          cell = cellAfterKey(cell, key, far, size) ?? cell;
          expect([cell.row >= -1, cell.row < rows, cell.column >= 0, cell.column < columns]).not.toContain(false);
        }
      },
    ),
    SEED,
  );
});
