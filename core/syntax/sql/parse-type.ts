import type { Name } from './ast';
import { simpleType, UNKNOWN, type DataType, type StructField } from './data-type';
import type { TokenStream } from './token-stream';

/** Each spelling, and the name that Spark gives the type of such a column. */
const SIMPLE_TYPES = new Map(
  Object.entries({
    string: ['STRING'],
    int: ['INT', 'INTEGER'],
    bigint: ['BIGINT', 'LONG'],
    smallint: ['SMALLINT', 'SHORT'],
    tinyint: ['TINYINT', 'BYTE'],
    double: ['DOUBLE'],
    float: ['FLOAT', 'REAL'],
    boolean: ['BOOLEAN'],
    date: ['DATE'],
    timestamp: ['TIMESTAMP', 'TIMESTAMP_LTZ'],
    timestamp_ntz: ['TIMESTAMP_NTZ'],
    binary: ['BINARY'],
    variant: ['VARIANT'],
    void: ['VOID'],
  }).flatMap(([name, spellings]) => spellings.map((spelling) => [spelling, name] as const)),
);

export const TYPE_SUGGESTIONS = [
  ...new Set([...SIMPLE_TYPES.values()].map((name) => name.toUpperCase())),
  ...['DECIMAL(18,2)', 'ARRAY<STRING>', 'MAP<STRING, STRING>', 'STRUCT<name: STRING>'],
];

export const INTERVAL_FIELDS = ['YEAR', 'MONTH', 'DAY', 'HOUR', 'MINUTE', 'SECOND'];

const MAX_PRECISION = 38;

export interface DeclaredField extends StructField {
  at: Name;
}

export function parseType(stream: TokenStream): DataType {
  return stream.nested(() => {
    const word = stream.peek();
    if (word.kind === 'placeholder') stream.fail('A placeholder is a value, so it cannot stand for a type.');
    stream.name('type', 'a type');
    if (word.key === 'ARRAY' || word.key === 'MAP' || word.key === 'STRUCT') return parseContainer(stream, word.key);
    if (word.key === 'INTERVAL') return parseIntervalType(stream);
    if (word.key === 'STRING' && acceptCollation(stream)) return UNKNOWN;
    if (word.key === 'TIMESTAMP' && stream.accept('WITHOUT', 'TIME', 'ZONE')) return simpleType('timestamp_ntz');
    const sizes = stream.at('(') ? stream.bracketed(() => parseSize(stream)) : [];
    const written = { start: word.start, end: stream.peek(-1).end };
    const simple = SIMPLE_TYPES.get(word.key);
    if (simple) {
      if (sizes.length > 0) stream.fail(`${word.key} takes no size. Remove the brackets.`, written);
      return simpleType(simple);
    }
    if (['DECIMAL', 'DEC', 'NUMERIC'].includes(word.key)) {
      const [precision = 10, scale = 0] = sizes;
      if (sizes.length > 2 || precision > MAX_PRECISION || scale > precision) {
        stream.fail(
          `Write DECIMAL(digits, decimals), with at most ${MAX_PRECISION} digits, decimals included.`,
          written,
        );
      }
      return sizes.some(Number.isNaN) ? UNKNOWN : simpleType(`decimal(${precision},${scale})`);
    }
    if (['VARCHAR', 'CHAR', 'CHARACTER'].includes(word.key)) {
      if (sizes.length !== 1)
        stream.fail(`${word.key} needs a length, as in ${word.key}(20). Or write STRING.`, written);
      return acceptCollation(stream) ? UNKNOWN : simpleType('string');
    }
    if (word.key === 'TIME') stream.accept('WITHOUT', 'TIME', 'ZONE');
    else if (word.key !== 'GEOMETRY' && word.key !== 'GEOGRAPHY') {
      stream.fail(`Spark has no type ${word.text}. Use one such as STRING, BIGINT, DECIMAL(18,2) or DATE.`, word);
    }
    return UNKNOWN;
  });
}

/** `name TYPE`, as in a struct or a schema. */
export function parseField(stream: TokenStream): DeclaredField {
  const at = stream.name('label');
  stream.accept(':');
  const type = parseType(stream);
  stream.accept('NOT', 'NULL');
  if (stream.accept('COMMENT')) {
    if (stream.peek().kind === 'string') stream.next();
    else stream.expected('a comment in quotes');
  }
  return { name: at.text, type, at };
}

export function acceptCollation(stream: TokenStream): boolean {
  if (!stream.at('COLLATE') || !stream.isName(1)) return false;
  stream.next();
  stream.list(() => stream.name('label'), '.');
  return true;
}

function parseContainer(stream: TokenStream, key: 'ARRAY' | 'MAP' | 'STRUCT'): DataType {
  if (key === 'STRUCT' && (stream.accept('<>') || stream.accept('<', '>'))) {
    return { kind: 'struct', fields: [], complete: true };
  }
  if (!stream.accept('<')) {
    stream.expected(`< and what the ${key.toLowerCase()} holds`);
    return UNKNOWN;
  }
  let type: DataType;
  if (key === 'STRUCT') {
    type = { kind: 'struct', fields: stream.list(() => parseField(stream)), complete: true };
  } else if (key === 'ARRAY') {
    type = { kind: 'array', element: parseType(stream) };
  } else {
    const keyType = parseType(stream);
    stream.expect(',');
    type = { kind: 'map', key: keyType, value: parseType(stream) };
  }
  stream.closeAngle();
  return type;
}

function parseIntervalType(stream: TokenStream): DataType {
  if (stream.acceptAny(...INTERVAL_FIELDS) && stream.accept('TO') && !stream.acceptAny(...INTERVAL_FIELDS)) {
    stream.expected('a unit such as SECOND');
  }
  return UNKNOWN;
}

/** NaN where the size is not written as a number. */
function parseSize(stream: TokenStream): number {
  const token = stream.peek();
  if (/^\d+$/.test(token.text) || token.kind === 'placeholder' || token.key === 'ANY') stream.next();
  else stream.expected('a whole number');
  return Number(token.text);
}
