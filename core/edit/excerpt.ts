import type { JsonPath } from '../syntax/json';
import { treeAt, type JsonDocument } from '../syntax/json-document';
import { styleOf, type TextStyle } from '../syntax/print-json';

/** A value's own text, for a place with this style and indentation. Its comments and all its digits come along. */
export type Excerpt = (style: TextStyle, indent: string) => string;

/** Takes excerpts from a document. */
export function excerptsOf({ text, tree }: JsonDocument): (path: JsonPath) => Excerpt {
  const ownUnit = new RegExp(styleOf(text).unit, 'g');
  return (path) => (style, indent) => {
    const { offset = 0, length = 0 } = treeAt(tree, path) ?? {};
    const [first = '', ...rest] = text.slice(offset, offset + length).split(/\r?\n/);
    if (rest.length === 0) return first;
    const ownIndent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
    const moved = rest.map((line) => {
      const inner = line.startsWith(ownIndent) ? line.slice(ownIndent.length) : line.trimStart();
      return inner && indent + inner.replace(/^[ \t]*/, (space) => space.replace(ownUnit, style.unit));
    });
    return [first, ...moved].join(style.eol);
  };
}
