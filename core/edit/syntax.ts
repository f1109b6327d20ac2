import { getNodeValue, type Node } from 'jsonc-parser';
import type { Json } from '../syntax/json';
import type { Piece } from './pieces';

/** A value with every character of its text. A list or object is taken apart only when an edit goes into it. */
export interface Syntax {
  tree: Node;
  /** The text that `tree` was parsed from, and whether that is the file's. */
  source: { text: string; isOriginal: boolean };
  /** The indentation of the line on which it starts. */
  indent: string;
  container?: Container;
}

export interface Container {
  open: Piece;
  /** A comment on the opening bracket's line. */
  head: Piece;
  members: Member[];
  /** Of a key that is written twice, the last member, whose value counts. */
  byName: Map<string | undefined, Member>;
  hasTrailingComma: boolean;
  /** The space and comments before the closing bracket. */
  tail: Piece;
  close: Piece;
}

/** Written as lead, key, colon, value, gap, comma, trail. */
export interface Member {
  lead: Piece;
  name: string | undefined;
  key: Piece;
  colon: Piece;
  value: Syntax;
  gap: Piece;
  comma: Piece;
  /** A comment that ends the member's line. */
  trail: Piece;
}

export const NOTHING: Piece = { text: '' };
export const COMMA: Piece = { text: ',' };

const TRIVIA = /(?:\s|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)*/y;
const LINE_END_COMMENTS = /(?:[ \t]*(?:\/\/[^\r\n]*(?![^\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/))+(?=[ \t]*[\r\n])/y;

/** The indentation of the last line that `trivia` starts, if it starts one. */
export function indentAfter(trivia: string): string | undefined {
  const lineStart = trivia.lastIndexOf('\n') + 1;
  return lineStart > 0 ? /^[ \t]*/.exec(trivia.slice(lineStart))?.[0] : undefined;
}

export function containerOf(syntax: Syntax): Container {
  return (syntax.container ??= takeApart(syntax));
}

function takeApart({ tree, source, indent }: Syntax): Container {
  let cursor = tree.offset;
  const upTo = (end: number): Piece => {
    const piece = { text: source.text.slice(cursor, end), offset: source.isOriginal ? cursor : undefined };
    cursor = end;
    return piece;
  };
  const endOf = (pattern: RegExp): number => {
    pattern.lastIndex = cursor;
    return cursor + (pattern.exec(source.text)?.[0].length ?? 0);
  };

  const open = upTo(cursor + 1);
  const head = upTo(endOf(LINE_END_COMMENTS));
  let hasTrailingComma = false;
  const members = (tree.children ?? []).map((child): Member => {
    const [keyTree, valueTree = child] = child.type === 'property' ? (child.children ?? []) : [];
    const lead = upTo(child.offset);
    const key = upTo(cursor + (keyTree?.length ?? 0));
    const colon = upTo(valueTree.offset);
    cursor += valueTree.length;
    const next = endOf(TRIVIA);
    hasTrailingComma = source.text[next] === ',';
    const gap = hasTrailingComma ? upTo(next) : NOTHING;
    const comma = hasTrailingComma ? upTo(next + 1) : COMMA;
    const trail = upTo(endOf(LINE_END_COMMENTS));
    indent = indentAfter(lead.text) ?? indent;
    const name = keyTree?.value as string | undefined;
    return { lead, name, key, colon, value: { tree: valueTree, source, indent }, gap, comma, trail };
  });
  const tail = upTo(tree.offset + tree.length - 1);
  const byName = new Map(members.map((member) => [member.name, member]));
  return { open, head, members, byName, hasTrailingComma, tail, close: upTo(cursor + 1) };
}

export function piecesOf(syntax: Syntax, pieces: Piece[] = []): Piece[] {
  const { tree, source, container } = syntax;
  if (!container) {
    const text = source.text.slice(tree.offset, tree.offset + tree.length);
    pieces.push({ text, offset: source.isOriginal ? tree.offset : undefined });
    return pieces;
  }
  pieces.push(container.open, container.head);
  for (const member of container.members) {
    const hasComma = container.hasTrailingComma || member !== container.members.at(-1);
    pieces.push(member.lead, member.key, member.colon);
    piecesOf(member.value, pieces);
    pieces.push(member.gap, hasComma ? member.comma : NOTHING, member.trail);
  }
  pieces.push(container.tail, container.close);
  return pieces;
}

export function valueOf({ tree, container }: Syntax): Json {
  if (!container) return getNodeValue(tree) as Json;
  return tree.type === 'array'
    ? container.members.map(({ value }) => valueOf(value))
    : (Object.fromEntries(container.members.map(({ name, value }) => [name, valueOf(value)])) as Json);
}
