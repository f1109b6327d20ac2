import type { Alias, Expression, FromItem, Join, Name, Relation } from './ast';
import { parseCall } from './parse-call';
import { parseExpression, parseItem, parseLabel, parseNames, parseValue } from './parse-expression';
import { parseQuery, startsClause, startsQuery } from './parse-query';
import type { TokenStream } from './token-stream';

/** The keywords that Spark never takes for a table's alias. */
const JOIN_WORDS = new Set([
  ...['ANTI', 'CROSS', 'EXCEPT', 'FULL', 'INNER', 'INTERSECT', 'JOIN', 'LATERAL'],
  ...['LEFT', 'MINUS', 'NATURAL', 'ON', 'RIGHT', 'SEMI', 'UNION', 'USING'],
]);

const JOIN_TYPES: [words: string[], how: Join['how']][] = [
  [['INNER'], 'inner'],
  [['CROSS'], 'inner'],
  [['LEFT', 'SEMI'], 'semi'],
  [['LEFT', 'ANTI'], 'semi'],
  [['SEMI'], 'semi'],
  [['ANTI'], 'semi'],
  [['LEFT'], 'left'],
  [['RIGHT'], 'right'],
  [['FULL'], 'full'],
];

export function parseFrom(stream: TokenStream): FromItem[] {
  const joins = stream.list(() => parseJoins(stream)).flat();
  return [...joins, ...parseLateralViews(stream), ...parseReshapes(stream)];
}

function parseJoins(stream: TokenStream): FromItem[] {
  const fromItems: FromItem[][] = [[parseRelation(stream, 'comma', false)]];
  for (;;) {
    fromItems.push(parseReshapes(stream));
    const natural = stream.accept('NATURAL');
    const how = JOIN_TYPES.find(([words]) => stream.accept(...words))?.[1];
    if (!how && !natural && !stream.at('JOIN')) return fromItems.flat();
    if (how === 'left' || how === 'right' || how === 'full') stream.accept('OUTER');
    stream.expect('JOIN');
    const join = parseRelation(stream, how ?? 'inner', natural);
    if (stream.accept('ON')) join.on = parseExpression(stream);
    else if (stream.accept('USING')) join.using = parseNames(stream);
    fromItems.push([join]);
  }
}

export function parseRelation(stream: TokenStream, how: Join['how'], natural: boolean): Join {
  stream.accept('LATERAL');
  const relation = stream.nested(() => parseBareRelation(stream));
  if (stream.accept('WITH', '(') || stream.accept('TABLESAMPLE', '(')) stream.skipBrackets();
  if (stream.accept('TABLESAMPLE', '(')) stream.skipBrackets();
  if (stream.accept('REPEATABLE', '(')) stream.skipBrackets();
  if (stream.at('WATERMARK') && !stream.endsItem(1)) stream.giveUp();
  return { kind: 'join', relation, alias: parseAlias(stream), how, natural };
}

function parseBareRelation(stream: TokenStream): Relation {
  if (stream.accept('(')) {
    const isQuery = startsQuery(stream, 0);
    const relation: Relation = isQuery
      ? { kind: 'query', query: parseQuery(stream) }
      : { kind: 'group', items: parseJoins(stream) };
    stream.expect(')');
    return relation;
  }
  if (stream.at('VALUES') && !stream.endsItem(1) && !startsClause(stream, 1) && stream.accept('VALUES')) {
    return { kind: 'values', rows: stream.list(() => parseExpression(stream)) };
  }
  if (stream.at('STREAM') && !stream.endsItem(1) && !startsClause(stream, 1)) stream.giveUp();
  const name = stream.list(() => stream.name('table', 'a table'), '.');
  if (stream.at('(')) return { kind: 'function', call: parseCall(stream, name) };
  if (stream.at('-')) stream.fail('A name with a hyphen needs backticks.');
  if (stream.peek().text === '@') stream.giveUp();
  const isDefined = name.length === 1 && stream.definedTables.includes(name[0]?.text.toLowerCase() ?? '');
  if (!isDefined) stream.tables.push(name);
  return { kind: 'table', name, isPast: skipTimeTravel(stream) };
}

function skipTimeTravel(stream: TokenStream): boolean {
  const skipped = stream.at('FOR') ? 1 : 0;
  if (stream.peek(skipped + 1).key !== 'AS' || stream.peek(skipped + 2).key !== 'OF') return false;
  stream.accept('FOR');
  if (!stream.acceptAny('VERSION', 'SYSTEM_VERSION', 'TIMESTAMP', 'SYSTEM_TIME'))
    stream.expected('VERSION or TIMESTAMP');
  stream.expect('AS', 'OF');
  parseValue(stream);
  return true;
}

function parseAlias(stream: TokenStream): Alias | undefined {
  const explicit = !stream.endsItem(1) && stream.accept('AS');
  if (!explicit && !isBareAlias(stream)) return undefined;
  return { name: parseLabel(stream, !explicit), columns: stream.at('(') ? parseNames(stream) : [] };
}

function isBareAlias(stream: TokenStream): boolean {
  const startsSelect = stream.at('SELECT') && !stream.endsItem(1);
  const goesOn = JOIN_WORDS.has(stream.peek().key) || startsSelect || stream.at('INSERT');
  return stream.isName() && !goesOn && !startsClause(stream) && !startsReshape(stream);
}

export function parseLateralViews(stream: TokenStream): FromItem[] {
  const views: FromItem[] = [];
  while (stream.accept('LATERAL', 'VIEW')) {
    stream.accept('OUTER');
    const generator = parseCall(
      stream,
      stream.list(() => stream.name('value', 'a function such as explode'), '.'),
    );
    const name = stream.name('label', 'a name for the view');
    const hasColumns = stream.accept('AS') || isBareAlias(stream);
    const columns: Name[] = hasColumns ? stream.list(() => stream.name('label')) : [];
    views.push({ kind: 'lateral-view', generator, alias: { name, columns } });
  }
  return views;
}

function startsReshape(stream: TokenStream): boolean {
  return stream.at('PIVOT', '(') || (stream.at('UNPIVOT') && ['(', 'INCLUDE', 'EXCLUDE'].includes(stream.peek(1).key));
}

function parseReshapes(stream: TokenStream): FromItem[] {
  const fromItems: FromItem[] = [];
  while (startsReshape(stream)) {
    const isPivot = stream.next().key === 'PIVOT';
    if (stream.acceptAny('INCLUDE', 'EXCLUDE')) stream.expect('NULLS');
    stream.expect('(');
    const values = stream.list(() => parsePivotValue(stream));
    stream.expect('FOR');
    const column = stream.nested(() => parseValue(stream));
    stream.expect('IN');
    const listed = stream.bracketed(() => parseItem(stream).expression);
    stream.expect(')');
    if (!isPivot) parseAlias(stream);
    fromItems.push({ kind: 'reshape', expressions: isPivot ? [...values, column] : listed });
  }
  return fromItems;
}

function parsePivotValue(stream: TokenStream): Expression {
  const expression = parseExpression(stream);
  if (stream.accept('AS') || (stream.isName() && !stream.at('FOR'))) stream.name('label');
  return expression;
}
