import type { Expression } from './ast';
import { BOOLEAN, simpleType, STRING, UNKNOWN, type DataType } from './data-type';
import type { Token } from './lexer';
import { INTERVAL_FIELDS } from './parse-type';
import type { TokenStream } from './token-stream';

const NUMBER_SUFFIXES: Record<string, string> = { L: 'bigint', S: 'smallint', Y: 'tinyint', D: 'double', F: 'float' };

const DAY = /^\s*(?:[+-]?\d{4,7}(?:-(?:0?[1-9]|1[0-2])(?:-(?:0?[1-9]|[12]\d|3[01])(?:[ T][^]*)?)?)?\s*$|[a-z])/i;
const MOMENT = new RegExp(`${DAY.source}|^\\s*\\d{1,2}:`, 'i');
const A_MOMENT = { pattern: MOMENT, example: "'2026-01-31 23:59:00'" };

/** The words that give a type to the text after them, and a test that lets through all that Spark takes. */
const TYPED_TEXT = new Map<string, { type: DataType; pattern: RegExp; example: string }>([
  ['DATE', { type: simpleType('date'), pattern: DAY, example: "'2026-01-31'" }],
  ['TIMESTAMP', { type: simpleType('timestamp'), ...A_MOMENT }],
  ['TIMESTAMP_LTZ', { type: simpleType('timestamp'), ...A_MOMENT }],
  ['TIMESTAMP_NTZ', { type: simpleType('timestamp_ntz'), ...A_MOMENT }],
  ['TIME', { type: UNKNOWN, pattern: /\d/, example: "'23:59:00'" }],
  ['X', { type: simpleType('binary'), pattern: /^[\da-f]*$/i, example: "'1F'" }],
]);

const INTERVAL_UNIT = /^(?:YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|(?:MILLI|MICRO|NANO)?SECOND)S?$/;

/** The literal or placeholder that starts here, if one does. */
export function parseLiteral(stream: TokenStream): Expression | undefined {
  const token = stream.peek();
  if (token.kind === 'number') return { kind: 'literal', type: numberType(stream.next().text.toUpperCase()) };
  if (token.kind === 'string') return { kind: 'literal', type: STRING, text: parseText(stream) };
  if (token.kind === 'placeholder' || token.key === '?') return parseMarker(stream, 1);
  if (token.key === ':' && stream.isName(1)) return parseMarker(stream, 2);
  if (token.key === '<' || token.key === '<<') return parseAngled(stream);
  if (token.kind !== 'word' || stream.peek(1).key === '.' || stream.peek(1).key === '->') return undefined;
  if (stream.accept('NULL')) return { kind: 'literal', type: simpleType('void') };
  if (stream.acceptAny('TRUE', 'FALSE')) return { kind: 'literal', type: BOOLEAN };
  if (token.key === 'INTERVAL') return parseInterval(stream);
  const typed = TYPED_TEXT.get(token.key);
  if (!typed || !isText(stream.peek(1))) return undefined;
  stream.next();
  const written = stream.peek();
  const text = parseText(stream);
  if (text !== undefined && !typed.pattern.test(text)) {
    stream.fail(`Spark cannot read this ${token.key} literal. Write it like ${typed.example}.`, written);
  }
  return { kind: 'literal', type: typed.type };
}

export const isText = (token: Token): boolean => token.kind === 'string' || token.kind === 'placeholder';

function parseMarker(stream: TokenStream, tokens: number): Expression {
  for (let taken = 0; taken < tokens; taken++) stream.next();
  return { kind: 'opaque' };
}

/** Strings that follow each other are one. It gives their content where that needs no unescaping or filling. */
function parseText(stream: TokenStream): string | undefined {
  const pieces = [stream.next()];
  while (isText(stream.peek())) pieces.push(stream.next());
  const contents = pieces.map((piece) => /^(['"])([^'"\\{<]*)\1$/.exec(piece.text)?.[2]);
  return contents.includes(undefined) ? undefined : contents.join('');
}

function parseAngled(stream: TokenStream): Expression | undefined {
  const [open, word, close] = [stream.peek(), stream.peek(1), stream.peek(2)];
  const touching = open.end === word.start && word.end === close.start;
  if (word.kind !== 'word' || !touching || close.key !== open.key.replaceAll('<', '>')) return undefined;
  stream.accept(open.key, word.key, close.key);
  return { kind: 'angled', name: { text: word.text, start: open.start, end: close.end } };
}

function numberType(text: string): DataType {
  if (text.endsWith('BD')) return UNKNOWN;
  const suffixed = NUMBER_SUFFIXES[text.slice(-1)];
  if (suffixed || text.includes('E')) return simpleType(suffixed ?? 'double');
  // Near the end of a type's range the sign decides, and it is not part of the token.
  if (!text.includes('.')) return Number(text) < 2 ** 31 ? simpleType('int') : UNKNOWN;
  const scale = text.length - text.indexOf('.') - 1;
  const digits = text.replace('.', '').replace(/^0+/, '').length;
  return simpleType(`decimal(${Math.max(digits, scale, 1)},${scale})`);
}

function parseInterval(stream: TokenStream): Expression | undefined {
  const keyword = stream.peek();
  const amount = stream.peek(1);
  // Without an amount, `interval` is a column.
  if (!isText(amount) && amount.kind !== 'number' && amountLength(stream, 1) === 0) return undefined;
  stream.next();
  const units: string[] = [];
  for (let length = amountLength(stream, 0); length > 0; length = amountLength(stream, 0)) {
    parseMarker(stream, length);
    units.push(stream.next().key);
  }
  if (units.length === 0) {
    const text = isText(amount) ? parseText(stream) : stream.next().text;
    if (amount.kind === 'number') stream.expected('a unit such as DAYS');
    else if (text !== undefined && !/\d[^]*[a-z]/i.test(text)) {
      stream.fail("An interval needs an amount and a unit, as in INTERVAL '3' DAYS.", amount);
    }
  } else if (stream.accept('TO') && !stream.acceptAny(...INTERVAL_FIELDS)) {
    stream.expected('a unit such as SECOND');
  } else if (new Set(units.map((unit) => /^(YEAR|MONTH)/.test(unit))).size > 1) {
    const written = { start: keyword.start, end: stream.peek(-1).end };
    stream.fail('One interval cannot mix years or months with smaller units. Add two intervals.', written);
  }
  return { kind: 'literal', type: UNKNOWN };
}

/** The number of tokens in a signed amount that a unit follows, or 0. */
function amountLength(stream: TokenStream, ahead: number): number {
  const sign = ['+', '-'].includes(stream.peek(ahead).key) ? 1 : 0;
  let length = sign;
  if (stream.peek(ahead + sign).kind === 'number') length++;
  else while (isText(stream.peek(ahead + length))) length++;
  return length > sign && INTERVAL_UNIT.test(stream.peek(ahead + length).key) ? length : 0;
}
