import type { Span } from '../syntax/json-document';

export interface TextEdit extends Span {
  content: string;
}

/** A stretch of the edited text. With an `offset` it is the original's own, unchanged. */
export interface Piece {
  text: string;
  offset?: number;
}

/** The edits, in order and apart from each other, that turn `original` into the pieces' text. */
export function editsFromPieces(original: string, pieces: readonly Piece[]): TextEdit[] {
  const edits: TextEdit[] = [];
  let cursor = 0;
  let content = '';
  const replaceUpTo = (end: number): void => {
    const replaced = original.slice(cursor, end);
    if (replaced !== content) edits.push(narrowedEdit(cursor, replaced, content));
    content = '';
  };
  for (const { text, offset } of pieces) {
    if (text === '' || offset === undefined || offset < cursor) {
      content += text;
    } else {
      replaceUpTo(offset);
      cursor = offset + text.length;
    }
  }
  replaceUpTo(original.length);
  return edits;
}

/** The smallest single edit that turns `before`, which starts at `offset`, into `after`. */
export function narrowedEdit(offset: number, before: string, after: string): TextEdit {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  if (splitsPair(before, start) || splitsPair(after, start)) start--;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  if (end > 0 && (splitsPair(before, before.length - end) || splitsPair(after, after.length - end))) end--;
  return {
    offset: offset + start,
    length: before.length - start - end,
    content: after.slice(start, after.length - end),
  };
}

// An editor has no position inside a CRLF or a surrogate pair.
function splitsPair(text: string, index: number): boolean {
  return index > 0 && /^(\r\n|[\uD800-\uDBFF][\uDC00-\uDFFF])$/.test(text.slice(index - 1, index + 1));
}

/** `edits` must be in order, as the functions of this folder give them. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  let cursor = 0;
  let result = '';
  for (const { offset, length, content } of edits) {
    result += text.slice(cursor, offset) + content;
    cursor = offset + length;
  }
  return result + text.slice(cursor);
}
