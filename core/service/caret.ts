import { findNodeAtOffset, getLocation, type Node } from 'jsonc-parser';
import type { JsonPath } from '../syntax/json';
import type { JsonDocument, Span } from '../syntax/json-document';
import { endOf, offsetsIn, spanOfTree } from '../syntax/locate';
import { placeOf, type FileModel, type TypedText } from './file-model';

/** A place in a JSON text, however unfinished. */
export interface Caret {
  /** From the top of the file. With `inKey` it ends in the key so far. */
  path: JsonPath;
  inKey: boolean;
  /** The string or the bare word that it lies in; empty if there is none. */
  token: Span;
  /** Where it lies between the quotes of a string: that string, and the index into its value. */
  string?: { tree: Node; text: string; index: number; isClosed: boolean };
}

export function caretAt({ text, tree }: JsonDocument, offset: number): Caret {
  const found = tree && findNodeAtOffset(tree, offset, true);
  const isClosed = found !== undefined && found.length > 1 && text[endOf(found) - 1] === '"';
  const inString = found?.type === 'string' && offset > found.offset && (offset < endOf(found) || !isClosed);
  const before = inString ? '' : (/[\w$.-]*$/.exec(text.slice(Math.max(0, offset - 100), offset))?.[0] ?? '');
  const { path, isAtPropertyKey: inKey } = getLocation(
    text.replace(/^\uFEFF/, ' '),
    inString ? found.offset + 1 : offset - before.length,
  );
  if (!inString) {
    const after = /^[\w$.-]*/.exec(text.slice(offset, offset + 100))?.[0] ?? '';
    return { path, inKey, token: { offset: offset - before.length, length: before.length + after.length } };
  }
  const index = offsetsIn(text, found).findLastIndex((start) => start <= offset);
  return { path, inKey, token: spanOfTree(found), string: { tree: found, text: String(found.value), index, isClosed } };
}

/** Undefined outside a string. */
export function typedAt(model: FileModel, { path, inKey, string }: Caret): TypedText | undefined {
  return (
    string && { ...placeOf(model, inKey ? path.slice(0, -1) : path), inKey, text: string.text, caret: string.index }
  );
}
