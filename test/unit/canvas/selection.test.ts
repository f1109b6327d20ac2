import { expect, test } from 'vitest';
import { NO_SELECTION, selecting, selectionAfter } from '../../../webview/editor/selection';

const filters = (ids: string) => [...ids].map((id) => ({ id, type: 'filter' }));
const B = selecting(NO_SELECTION, ['b']);

test('selecting the same again changes nothing, and anything else gets a new key', () => {
  expect(selecting(B, ['b'])).toBe(B);
  expect(selecting(B, ['a']).key).not.toBe(B.key);
  expect(selecting(selecting(B, [], ['b:input']), ['a']).links).toEqual([]);
});

test('a selection outlives other edits, and follows a rename under its own key', () => {
  expect(selectionAfter(B, filters('abc'), filters('xbca'))).toBe(B);
  expect(selectionAfter(B, filters('abc'), filters('axc'))).toEqual({ ...B, nodes: ['x'] });
});

test.each([
  ['deleted', filters('ac')],
  ['deleted as another is added', filters('acx')],
  ['replaced by another type', [...filters('a'), { id: 'x', type: 'sort' }, ...filters('c')]],
])('a node that is %s leaves the selection', (_, now) => {
  expect(selectionAfter(B, filters('abc'), now).nodes).toEqual([]);
});
