import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NUMBER, SCALAR, TEXT } from '../../core/metamodel/shapes';
import { ScalarText } from '../../webview/inspector/form/scalar-text';

test.each([
  ['5', 5],
  ['0', 0],
  ['100', 100],
  ['0.0', 0],
  ['-1.50', -1.5],
  ['.5', 0.5],
  ['-.50', -0.5],
  ['true', true],
  ['00123', '00123'],
  ['12345678901234567890', '12345678901234567890'],
  ['1e3', '1e3'],
  ['"5"', '5'],
  ['"five"', '"five"'],
  ['"', '"'],
])('%s typed where any plain value will do is %j', (text, value) => {
  expect(new ScalarText(SCALAR).valueOf(text)).toBe(value);
});

test('a type that the field does not take is never guessed', () => {
  expect(['5', 'true', '"5"'].map((text) => new ScalarText(TEXT).valueOf(text))).toEqual(['5', 'true', '"5"']);
  expect(new ScalarText(NUMBER).valueOf('many')).toBe('many');
});

test('a field that takes only numbers reads any decimal spelling', () => {
  expect(['.5', '+5', '5.', '007', '-00.5'].map((text) => new ScalarText(NUMBER).valueOf(text))).toEqual([
    0.5, 5, 5, 7, -0.5,
  ]);
});

test('an option keeps its digits', () => {
  expect(new ScalarText(SCALAR, { keepsZeros: true }).valueOf('1.10')).toBe('1.10');
});

test('what a box shows stands for the same value when it is typed', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '0', '1', '.', '-', 'true', ' ') });
  const plain = fc.oneof(text, fc.integer(), fc.boolean());
  fc.assert(
    fc.property(plain, fc.record({ keepsZeros: fc.boolean(), mayBeEmpty: fc.boolean() }), (value, options) => {
      const scalar = new ScalarText(SCALAR, options);
      expect(scalar.valueOf(scalar.textOf(value))).toBe(value);
    }),
    { seed: 5, numRuns: 1_000 },
  );
});
