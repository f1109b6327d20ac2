import type { Expression, Item, Name, Star } from './ast';
import type { Range } from './lexer';
import { parseCall } from './parse-call';
import { isText, parseLiteral } from './parse-literal';
import { parseQuery, startsClause, startsQuery } from './parse-query';
import { acceptCollation, parseType } from './parse-type';
import type { TokenStream } from './token-stream';

const COMPARISON = 0;

/** The operators between values, from the loosest to the tightest. */
const PRECEDENCE = new Map(
  [
    ['=', '==', '<>', '!=', '<', '<=', '>', '>=', '<=>', '!>', '!<'],
    ['|'],
    ['^'],
    ['&'],
    ['<<', '>>', '>>>'],
    ['+', '-', '||'],
    ['*', '/', '%', 'DIV'],
  ].flatMap((operators, level) => operators.map((operator) => [operator, level] as const)),
);

export const OPERATOR_WORDS = new Set(['AND', 'OR', 'IS', 'IN', 'LIKE', 'ILIKE', 'RLIKE', 'REGEXP', 'BETWEEN', 'DIV']);

/** Spark takes these for columns where a value is due, though more often the value is missing. */
const FOLLOWS_VALUE = new Set([
  ...OPERATOR_WORDS,
  ...['AS', 'WHEN', 'THEN', 'ELSE', 'END', 'FROM', 'WHERE', 'GROUP', 'HAVING', 'ORDER', 'LIMIT', 'JOIN', 'ON', 'UNION'],
]);

const STARTS_VALUE = new Set(['(', '-', '+', '~', '!', ':', '?']);

export function parseExpression(stream: TokenStream): Expression {
  return stream.nested(() => {
    const operands = [parseNegation(stream)];
    const connectives: string[] = [];
    while ((stream.at('AND') || stream.at('OR')) && !stream.endsItem(1)) {
      connectives.push(stream.next().key);
      operands.push(parseNegation(stream));
    }
    return operands.length === 1 && operands[0] ? operands[0] : { kind: 'predicate', operands, connectives };
  });
}

export function parseItem(stream: TokenStream): Item {
  const expression = parseExpression(stream);
  const explicit = !stream.endsItem(1) && stream.accept('AS');
  if (stream.at('(')) return { expression, aliases: parseNames(stream) };
  if (explicit) return { expression, aliases: [parseLabel(stream)] };
  return { expression, aliases: stream.isName() && !startsClause(stream) ? [parseLabel(stream, true)] : [] };
}

export function parseLabel(stream: TokenStream, bare = false): Name {
  const { key, kind } = stream.peek();
  if (kind === 'string') stream.fail('A name goes in backticks, not in quotes.');
  if (bare && (key === 'GROUP' || key === 'ORDER')) stream.doubt(`Expected BY after ${key}.`);
  if (bare && key === 'IN') stream.doubt('Put the values after IN in round brackets.');
  return stream.name(bare ? 'bare-label' : 'label');
}

export function parseNames(stream: TokenStream): Name[] {
  return stream.bracketed(() => stream.name('label'));
}

export function parseSortItem(stream: TokenStream): Expression {
  const expression = parseExpression(stream);
  stream.acceptAny('ASC', 'DESC');
  if (stream.accept('NULLS') && !stream.acceptAny('FIRST', 'LAST')) stream.expected('FIRST or LAST');
  return expression;
}

function parseNegation(stream: TokenStream): Expression {
  let negated = false;
  while (!isColumnNamedNot(stream) && stream.acceptAny('NOT', '!')) negated = true;
  const operand = parsePredicate(stream);
  return negated ? { kind: 'predicate', operands: [operand] } : operand;
}

function isColumnNamedNot(stream: TokenStream): boolean {
  if (!stream.at('NOT')) return false;
  const { kind, key } = stream.peek(1);
  if (kind === 'end') return stream.tokens.length === 2;
  if (key === '*') return startsValue(stream, 2);
  return kind === 'symbol'
    ? !STARTS_VALUE.has(key)
    : (key === 'IS' || key === 'AS' || key === 'FROM') && stream.isName(2);
}

function parsePredicate(stream: TokenStream): Expression {
  const ranges: Range[] = [];
  const value = ranged(stream, ranges, parseValue);
  const negation = stream.at('NOT') || stream.at('!') ? 1 : 0;
  // With nothing after it, the word is an alias.
  const { key: operator } = stream.peek(negation);
  const rest = stream.endsItem(negation + 1) && !negation ? undefined : parseTest(stream, negation, ranges);
  return rest ? { kind: 'predicate', operands: [value, ...rest], comparison: { operator, operands: ranges } } : value;
}

/** Parses an operand, and adds where it lies to `ranges`. */
function ranged(stream: TokenStream, ranges: Range[], parse: (stream: TokenStream) => Expression): Expression {
  const { start } = stream.peek();
  const operand = parse(stream);
  ranges.push({ start, end: stream.peek(-1).end });
  return operand;
}

/** The operands of the IS, IN, BETWEEN or LIKE that comes next, if one does. */
function parseTest(stream: TokenStream, negation: number, ranges: Range[]): Expression[] | undefined {
  const { key } = stream.peek(negation);
  const isTest = key === 'IS' ? !negation : key === 'IN' ? negation || stream.peek(1).key === '(' : isMatch(key);
  if (!isTest) return undefined;
  if (negation) stream.next();
  stream.next();
  if (key === 'IS') {
    stream.acceptAny('NOT', '!');
    if (stream.accept('DISTINCT', 'FROM')) return [ranged(stream, ranges, parseValue)];
    if (!stream.acceptAny('NULL', 'TRUE', 'FALSE', 'UNKNOWN')) stream.expected('NULL, TRUE, FALSE or DISTINCT FROM');
    return [];
  }
  if (key === 'BETWEEN') {
    const lower = parseValue(stream);
    stream.expect('AND');
    return [lower, parseValue(stream)];
  }
  if (key === 'IN' && startsQuery(stream, 1)) return [parseSubquery(stream)];
  if (key === 'IN' || (stream.peek(1).key === '(' && stream.acceptAny('ANY', 'SOME', 'ALL'))) {
    return stream.bracketed(() => ranged(stream, ranges, parseExpression));
  }
  const pattern = parseValue(stream);
  if (stream.at('ESCAPE') && isText(stream.peek(1)) && stream.accept('ESCAPE')) stream.next();
  return [pattern];
}

const isMatch = (key: string): boolean => ['BETWEEN', 'LIKE', 'ILIKE', 'RLIKE', 'REGEXP'].includes(key);

/** An expression with no NOT, AND, OR or test outside brackets. */
export function parseValue(stream: TokenStream, loosest = COMPARISON): Expression {
  const { start } = stream.peek();
  let value = parseSigned(stream);
  for (let level = levelAt(stream); level >= loosest; level = levelAt(stream)) {
    const operators: string[] = [];
    const operands = [value];
    const ranges = [{ start, end: stream.peek(-1).end }];
    while (levelAt(stream) === level) {
      if (stream.at('&', '&'))
        stream.fail('Spark SQL has no &&. Write AND.', { ...stream.peek(), end: stream.peek(1).end });
      operators.push(stream.next().key);
      operands.push(ranged(stream, ranges, () => parseValue(stream, level + 1)));
    }
    const comparison = { operator: operators.join(' '), operands: ranges };
    value =
      level === COMPARISON ? { kind: 'predicate', operands, comparison } : { kind: 'operation', operators, operands };
  }
  return value;
}

function levelAt(stream: TokenStream): number {
  const { key } = stream.peek();
  return key === 'DIV' && stream.endsItem(1) ? -1 : (PRECEDENCE.get(key) ?? -1);
}

function parseSigned(stream: TokenStream): Expression {
  const operators: string[] = [];
  while (['-', '+', '~'].includes(stream.peek().key)) operators.push(stream.next().key);
  const operand = parseSuffixes(stream, parsePrimary(stream));
  return operators.length > 0 ? { kind: 'operation', operators, operands: [operand] } : operand;
}

function parseSuffixes(stream: TokenStream, base: Expression): Expression {
  const suffixed = parseSuffix(stream, base);
  return suffixed ? stream.nested(() => parseSuffixes(stream, suffixed)) : base;
}

function parseSuffix(stream: TokenStream, base: Expression): Expression | undefined {
  if (stream.accept('.')) return { kind: 'field', base, name: stream.name('value', "a field's name") };
  if (stream.accept('::')) return { kind: 'cast', operand: base, type: parseType(stream) };
  if (stream.accept('[')) {
    const index = stream.nested(() => parseValue(stream));
    stream.expect(']');
    return { kind: 'subscript', base, index };
  }
  if (acceptCollation(stream) || acceptVariantPath(stream))
    return { kind: 'operation', operators: [':'], operands: [base] };
  return undefined;
}

/** Such as `:store.items[0]`. */
function acceptVariantPath(stream: TokenStream): boolean {
  if (!stream.at(':') || !(stream.isName(1) || stream.peek(1).key === '[')) return false;
  stream.next();
  if (stream.isName()) stream.name('label');
  while (stream.at('.') || stream.at('[')) {
    if (stream.next().key === '.') stream.name('label');
    else {
      stream.next();
      stream.expect(']');
    }
  }
  return true;
}

function parsePrimary(stream: TokenStream): Expression {
  const literal = parseLiteral(stream);
  if (literal) return literal;
  if (stream.accept('*')) return parseStar(stream, []);
  if (stream.at('(')) return parseBrackets(stream);
  if (!stream.isName() || (stream.at('NOT') && stream.peek(1).key !== '(' && !isColumnNamedNot(stream))) {
    if (stream.at('[')) stream.fail('Spark SQL has no list in square brackets. Write array(1, 2), or IN (1, 2).');
    stream.expected('a value');
    return { kind: 'opaque' };
  }
  if (stream.at('CASE') && startsValue(stream, 1)) return parseCase(stream);
  if (stream.at('EXISTS', '(') && startsQuery(stream, 2) && stream.accept('EXISTS')) {
    return { kind: 'predicate', operands: [parseSubquery(stream)] };
  }
  if (stream.peek(1).key === '->') return parseLambda(stream, [stream.name('label')]);
  return parseNamed(stream);
}

/** Whether the word before `ahead` is a keyword with an operand, rather than a column. */
export function startsValue(stream: TokenStream, ahead: number): boolean {
  const { kind, key } = stream.peek(ahead);
  if (kind === 'symbol') return STARTS_VALUE.has(key);
  if (kind === 'end') return false;
  // In `case end WHEN …` the second word is a column after all.
  return key === 'WHEN' || !FOLLOWS_VALUE.has(key) || ['WHEN', '.', ')', ','].includes(stream.peek(ahead + 1).key);
}

function parseNamed(stream: TokenStream): Expression {
  const { key } = stream.peek();
  if (FOLLOWS_VALUE.has(key)) {
    stream.doubt(stream.peek(-1).key === ',' ? `Remove the comma before ${key}.` : `Expected a value before ${key}.`);
  }
  const parts = [stream.name('value')];
  while (stream.accept('.')) {
    if (stream.accept('*')) return parseStar(stream, parts);
    parts.push(stream.name('value', "a column's or field's name"));
  }
  const glued = stream.peek();
  if (glued.kind === 'placeholder' && glued.start === stream.peek(-1).end) {
    stream.fail(
      `A placeholder is a value, not part of a name. Write IDENTIFIER('${stream.peek(-1).text}' || ${glued.text}).`,
    );
  }
  return stream.at('(') ? parseCall(stream, parts) : { kind: 'column', parts };
}

function parseStar(stream: TokenStream, target: Name[]): Star {
  const excepts = stream.at('EXCEPT', '(') && !startsQuery(stream, 2) && stream.accept('EXCEPT');
  const except = excepts ? stream.bracketed(() => stream.list(() => stream.name('value'), '.')) : [];
  return { kind: 'star', target, except };
}

function parseBrackets(stream: TokenStream): Expression {
  if (startsQuery(stream, 1)) return parseSubquery(stream);
  if (stream.peek(stream.closerOf(0) + 1).key === '->') return parseLambda(stream, parseNames(stream));
  const items = stream.bracketed(() => parseItem(stream));
  const [first] = items;
  if (items.length > 1 || !first) return { kind: 'struct', items };
  const [alias] = first.aliases;
  if (alias) stream.fail(`Expected an operator or ), not ${alias.text}.`, alias);
  return first.expression;
}

function parseSubquery(stream: TokenStream): Expression {
  stream.expect('(');
  const query = parseQuery(stream);
  stream.expect(')');
  return { kind: 'subquery', query };
}

function parseLambda(stream: TokenStream, parameters: Name[]): Expression {
  stream.expect('->');
  return { kind: 'lambda', parameters, body: parseExpression(stream) };
}

function parseCase(stream: TokenStream): Expression {
  stream.next();
  const ranges: Range[] = [];
  const tests = stream.at('WHEN') ? [] : [ranged(stream, ranges, parseExpression)];
  const comparison = tests.length > 0 ? { operator: 'CASE', operands: ranges } : undefined;
  const results: Expression[] = [];
  if (!stream.at('WHEN')) stream.expected('WHEN');
  while (stream.accept('WHEN')) {
    tests.push(ranged(stream, ranges, parseExpression));
    stream.expect('THEN');
    results.push(parseExpression(stream));
  }
  if (stream.accept('ELSE')) results.push(parseExpression(stream));
  stream.expect('END');
  return { kind: 'case', tests, results, comparison };
}
