import type { Node } from 'jsonc-parser';
import type { JsonPath } from './json';
import { keyTreeAt, stringOffsets, treeAt, type JsonDocument, type Span, type Word } from './json-document';

export const spanOfTree = ({ offset, length }: Span): Span => ({ offset, length });

export const endOf = (span: Span): number => span.offset + span.length;

// One long query may hold many words of interest.
const offsetsByString = new WeakMap<Node, number[]>();

/** `stringOffsets`, computed once for each string of a tree. */
export function offsetsIn(text: string, string: Node): number[] {
  const offsets = offsetsByString.get(string) ?? stringOffsets(text, string);
  offsetsByString.set(string, offsets);
  return offsets;
}

export function spanOfWord(text: string, string: Node, { start, end }: Word): Span {
  const offsets = offsetsIn(text, string);
  const at = (index: number): number => offsets[Math.min(index, offsets.length - 1)] ?? string.offset;
  return { offset: at(start), length: at(end) - at(start) };
}

/** Where to point at the value at a path from the top of the file, or at the nearest thing to it that exists. */
export function locate(
  json: JsonDocument,
  path: JsonPath,
  { word, inKey }: { word?: Word; inKey?: boolean } = {},
): Span {
  const tree = inKey ? keyTreeAt(json.tree, path) : treeAt(json.tree, path);
  if (!tree) return path.length > 0 ? locateContainer(json, path.slice(0, -1)) : { offset: 0, length: 0 };
  if (word && tree.type === 'string') {
    const span = spanOfWord(json.text, tree, word);
    // An empty word is what is missing before the next character.
    return { ...span, length: Math.max(span.length, 1) };
  }
  const isLong = tree.children && json.text.slice(tree.offset, endOf(tree)).includes('\n');
  return isLong || (tree.type === 'object' && tree.parent?.type !== 'property')
    ? locateContainer(json, path)
    : spanOfTree(tree);
}

/** A short mark for an object or a list, which may fill a page: its key, its id, or else its opening bracket. */
function locateContainer(json: JsonDocument, path: JsonPath): Span {
  const tree = treeAt(json.tree, path);
  if (!tree) return locate(json, path);
  const name = keyTreeAt(json.tree, path) ?? treeAt(tree, ['id']);
  return name ? spanOfTree(name) : { offset: tree.offset, length: 1 };
}
