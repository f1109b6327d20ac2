import { findPlaceholders, type Placeholder } from '../placeholders';

/** Indexes into a SQL text. */
export interface Range {
  start: number;
  end: number;
}

export type TokenKind =
  | 'word'
  /** A name in backticks. */
  | 'quoted'
  | 'string'
  | 'number'
  | 'symbol'
  /** A placeholder outside quotes. One inside quotes is part of its string. */
  | 'placeholder'
  | 'comment'
  /** Text that Spark has no token for. */
  | 'stray'
  | 'end';

export interface Token extends Range {
  kind: TokenKind;
  text: string;
  /** What the grammar compares: a word in capitals, a symbol as it is, and otherwise nothing. */
  key: string;
  /** A string, a quoted name or a comment that runs to the end of the text. */
  unclosed?: boolean;
}

const SPACE = /[ \t\n\f\r\v\u00A0\u1680\u2000-\u200A\u2028\u202F\u205F\u3000]+/y;
const LINE_COMMENT = /--[^\r\n]*(?:(?<=\\)\n[^\r\n]*)*/y;
// As in Spark, `2nd` is a name, and `2.e` is not a number.
const NUMBER = /(?:\d+[LSY]|(?:\d+\.\d*|\.\d+|\d+)(?:E[+-]?\d+)?(?:BD|[DF])?)(?!\w)/iy;
// Wider than Spark's names, so that the parser can say that an accented name needs backticks.
const WORD = /[\p{L}\p{M}\p{N}_]+/uy;
const SYMBOL = /<=>|>>>|<<|>>|<=|>=|<>|!=|!>|!<|==|=>|->|\|\||\|>|::|[-+*/%~&|^!=<>()[\],.;:?]/y;

/** Splits any text into Spark SQL's tokens, comments included. The last one is always `end`. */
export function tokenize(text: string): Token[] {
  const placeholders = new Map(text.includes('{') ? findPlaceholders(text).map((found) => [found.start, found]) : []);
  const tokens: Token[] = [];
  let start = matchEnd(SPACE, text, 0) ?? 0;
  while (start < text.length) {
    const token = tokenAt(text, start, placeholders.get(start));
    tokens.push(token);
    start = matchEnd(SPACE, text, token.end) ?? token.end;
  }
  tokens.push({ kind: 'end', text: '', key: '', start: text.length, end: text.length });
  return tokens;
}

function tokenAt(text: string, start: number, placeholder: Placeholder | undefined): Token {
  const upTo = (kind: TokenKind, end: number | undefined): Token => {
    const own = text.slice(start, end);
    const key = kind === 'word' ? own.toUpperCase() : kind === 'symbol' ? own : '';
    return { kind, text: own, key, start, end: end ?? text.length, unclosed: end === undefined };
  };
  const matching = (kind: TokenKind, pattern: RegExp): Token | undefined => {
    const end = matchEnd(pattern, text, start);
    return end === undefined ? undefined : upTo(kind, end);
  };
  const first = text.charAt(start);
  const second = text.charAt(start + 1);
  if (placeholder) return upTo('placeholder', placeholder.end);
  if (first === "'" || first === '"') return upTo('string', quotedEnd(text, start, true));
  if (first === '`') return upTo('quoted', quotedEnd(text, start, false));
  if ((first === 'r' || first === 'R') && (second === "'" || second === '"')) {
    return upTo('string', text.indexOf(second, start + 2) + 1 || undefined);
  }
  if (first === '/' && second === '*') return upTo('comment', commentEnd(text, start));
  return (
    matching('comment', LINE_COMMENT) ??
    matching('number', NUMBER) ??
    matching('word', WORD) ??
    matching('symbol', SYMBOL) ??
    upTo('stray', start + String.fromCodePoint(text.codePointAt(start) ?? 0).length)
  );
}

function matchEnd(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function quotedEnd(text: string, start: number, backslashEscapes: boolean): number | undefined {
  const quote = text[start];
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === quote && text[index + 1] !== quote) return index + 1;
    if (text[index] === quote || (backslashEscapes && text[index] === '\\')) index++;
  }
  return undefined;
}

/** Spark's block comments nest. */
function commentEnd(text: string, start: number): number | undefined {
  let depth = 1;
  for (let index = start + 2; index < text.length; index++) {
    if (text.startsWith('*/', index)) {
      if (--depth === 0) return index + 2;
      index++;
    } else if (text.startsWith('/*', index) && text[index + 2] !== '+') {
      depth++;
      index++;
    }
  }
  return undefined;
}

/** The name that a word or a name in backticks stands for. */
export function nameOf(token: Token): string {
  if (token.kind !== 'quoted') return token.text;
  return token.text.slice(1, token.unclosed ? undefined : -1).replaceAll('``', '`');
}

/** The statements of a script, without their semicolons. A piece that holds only comments is none. */
export function splitStatements(text: string): (Range & { text: string })[] {
  const statements: (Range & { text: string })[] = [];
  let open: Range | undefined;
  for (const token of tokenize(text)) {
    if (token.key === ';' || token.kind === 'end') {
      if (open) statements.push({ ...open, text: text.slice(open.start, open.end) });
      open = undefined;
    } else if (token.kind !== 'comment' || token.unclosed) {
      open = { start: open?.start ?? token.start, end: token.end };
    }
  }
  return statements;
}
