import type { Call, Expression, Name } from './ast';
import { parseExpression, parseItem, parseSortItem, parseValue, startsValue } from './parse-expression';
import { parseType } from './parse-type';
import type { TokenStream } from './token-stream';

/** With three arguments, their first is a unit such as DAY, not a column. */
const TAKES_UNIT = new Set([
  'TIMESTAMPADD',
  'DATEADD',
  'DATE_ADD',
  'TIMESTAMPDIFF',
  'DATEDIFF',
  'DATE_DIFF',
  'TIMEDIFF',
]);
const UNIT = /^(?:YEAR|QUARTER|MONTH|WEEK|DAY|DAYOFYEAR|HOUR|MINUTE|(?:MILLI|MICRO)?SECOND)$/;

/** The words that may stand between the arguments of a function, in place of commas. */
const SEPARATORS = new Map([
  ['SUBSTR', ['FROM', 'FOR']],
  ['SUBSTRING', ['FROM', 'FOR']],
  ['OVERLAY', ['PLACING', 'FROM', 'FOR']],
  ['POSITION', ['IN']],
  ['TRIM', ['FROM']],
]);

/** From the opening bracket on. */
export function parseCall(stream: TokenStream, name: Name[]): Expression {
  const key = name.length === 1 ? stream.peek(-1).key : '';
  stream.expect('(');
  if (key === 'CAST' || key === 'TRY_CAST') return parseCast(stream);
  if (key === 'STRUCT') {
    const items = stream.at(')') ? [] : stream.list(() => parseItem(stream));
    stream.closeList();
    return { kind: 'struct', items };
  }
  const call: Call = { kind: 'call', name, arguments: [], clauses: [], plain: true, end: 0 };
  stream.calls.push(call);
  if (!stream.at(')')) parseArguments(stream, call, key);
  stream.closeList();
  // A function whose name is computed.
  if (key === 'IDENTIFIER' && stream.at('(')) stream.giveUp();
  parseClauses(stream, call);
  call.end = stream.peek(-1).end;
  return call;
}

function parseCast(stream: TokenStream): Expression {
  const operand = parseExpression(stream);
  stream.expect('AS');
  const type = parseType(stream);
  stream.expect(')');
  return { kind: 'cast', operand, type };
}

function parseArguments(stream: TokenStream, call: Call, key: string): void {
  if (key === 'EXTRACT' && stream.peek(1).key === 'FROM') {
    stream.next();
    stream.next();
    call.arguments = [{ kind: 'opaque' }, parseExpression(stream)];
    return;
  }
  if (key === 'TRIM') {
    if (startsValue(stream, 1) || stream.peek(1).key === 'FROM') stream.acceptAny('BOTH', 'LEADING', 'TRAILING');
    if (startsValue(stream, 1)) stream.accept('FROM');
  }
  if ((startsValue(stream, 1) || stream.peek(1).key === '*') && stream.acceptAny('DISTINCT', 'ALL')) call.plain = false;
  const startsWithUnit = TAKES_UNIT.has(key) && UNIT.test(stream.peek().key);
  const separators = [',', ...(SEPARATORS.get(key) ?? [])];
  do {
    if (stream.at('TABLE') && startsValue(stream, 1)) return stream.giveUp();
    if (stream.isName() && stream.peek(1).key === '=>') {
      stream.name('label');
      stream.next();
      call.plain = false;
      call.hasNamedArguments = true;
    }
    // IN separates the arguments of `position(a IN (b))`, so it cannot be a test there.
    call.arguments.push(key === 'POSITION' ? stream.nested(() => parseValue(stream)) : parseExpression(stream));
  } while (stream.acceptAny(...separators));
  if (startsWithUnit && call.arguments.length === 3) call.arguments[0] = { kind: 'opaque' };
  if (['FIRST', 'LAST', 'ANY_VALUE'].includes(key)) stream.accept('IGNORE', 'NULLS');
}

function parseClauses(stream: TokenStream, call: Call): void {
  const end = stream.peek();
  if (stream.accept('WITHIN', 'GROUP')) {
    stream.expect('(', 'ORDER', 'BY');
    call.clauses = stream.list(() => parseSortItem(stream));
    stream.closeList();
  }
  if (stream.accept('FILTER', '(')) {
    stream.expect('WHERE');
    call.clauses.push(parseExpression(stream));
    stream.expect(')');
  }
  if (stream.peek(1).key === 'NULLS' && stream.acceptAny('IGNORE', 'RESPECT')) stream.next();
  if (!stream.endsItem(1) && stream.accept('OVER')) {
    call.isWindow = true;
    call.clauses = [...call.clauses, ...parseWindow(stream)];
  }
  if (stream.peek() !== end) call.plain = false;
}

/** A window's name or definition. It gives the expressions in it. */
export function parseWindow(stream: TokenStream): Expression[] {
  if (!stream.accept('(')) {
    stream.name('label', 'a window in round brackets');
    return [];
  }
  if (stream.isName() && stream.peek(1).key === ')') stream.name('label');
  const byClause = (keys: string[], item: (stream: TokenStream) => Expression): Expression[] => {
    if (!stream.acceptAny(...keys)) return [];
    stream.expect('BY');
    return stream.list(() => item(stream));
  };
  const expressions = [
    ...byClause(['PARTITION', 'DISTRIBUTE', 'CLUSTER'], parseExpression),
    ...byClause(['ORDER', 'SORT'], parseSortItem),
  ];
  if (stream.acceptAny('ROWS', 'RANGE')) {
    if (stream.accept('BETWEEN')) {
      parseBound(stream);
      stream.expect('AND');
    }
    parseBound(stream);
  }
  stream.expect(')');
  return expressions;
}

function parseBound(stream: TokenStream): void {
  if (stream.accept('CURRENT', 'ROW')) return;
  if (!stream.accept('UNBOUNDED')) parseExpression(stream);
  if (!stream.acceptAny('PRECEDING', 'FOLLOWING')) stream.expected('PRECEDING or FOLLOWING');
}
