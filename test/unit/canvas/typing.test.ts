import { expect, test } from 'vitest';
import { PALETTE } from '../../../core/catalog/catalog';
import { search } from '../../../webview/editor/search';
import { endsWord } from '../../../webview/editor/words';

test.each([
  ['qty', 'qty ', true],
  ['a b', 'a, b', true],
  ['qt', 'qty', false],
  ['order', 'order_', false],
  ['pre', 'preç', false],
  ['a b', 'ax b', false],
  ['qty ', 'qty', false],
])('from %j to %j ends a word: %s', (before, after, ends) => {
  expect(endsWord(before, after)).toBe(ends);
});

const ITEMS = PALETTE.map((item) => ({ ...item, keywords: item.key }));

test('every item of the palette is the first match for its own title', () => {
  for (const { title } of ITEMS) expect(search(ITEMS, title)[0]?.title).toBe(title);
});

test.each([
  ['csv', 'Read CSV'],
  ['wr par', 'Write Parquet'],
  ['with_column', 'Add column'],
  ['groupby', 'Group by'],
  ['quarantine inv', 'Quarantine: invalid rows'],
])('%j finds %s', (query, title) => {
  expect(search(ITEMS, query)[0]?.title).toBe(title);
});
