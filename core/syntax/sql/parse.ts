/** The ways into the parser. Each takes any text, and gives as much of a tree as it can with the first problem. */
import type { Call, Expression, Item, Query } from './ast';
import type { Range } from './lexer';
import { UNKNOWN, type DataType } from './data-type';
import { OPERATOR_WORDS, parseExpression, parseItem } from './parse-expression';
import { parseMergeAction } from './parse-merge-action';
import { parseQuery } from './parse-query';
import { parseField, parseType, type DeclaredField } from './parse-type';
import { shown, TokenStream, type NameRole, type SqlProblem } from './token-stream';

export interface Parsed<T> {
  tree: T;
  problem: SqlProblem | undefined;
  /** Whether the tree stands for the whole text. Without a problem it may still not, where only Spark can judge. */
  whole: boolean;
  /** What each name was taken for, by the offset at which it starts. */
  roles: ReadonlyMap<number, NameRole>;
  /** Every call of a function in it. */
  calls: readonly Call[];
  /** Where each entry of its SELECT lists lies. */
  selected: readonly Range[];
}

/** The first words of the statements that are not queries. */
const COMMANDS = new Set(
  `ADD ALTER ANALYZE BEGIN CACHE CALL CLEAR COMMENT CONVERT COPY CREATE DECLARE DESC DESCRIBE DROP EXECUTE EXPLAIN
   GENERATE GRANT LIST LOAD MSCK OPTIMIZE REFRESH REORG REPAIR REPLACE RESET RESTORE REVOKE SET SHOW TRUNCATE UNCACHE
   USE VACUUM`.split(/\s+/),
);

/** One expression. Unlike Spark it takes no alias, which would turn the `AND` of `a > 1 AND` into a name. */
export const parseSqlExpression = (text: string): Parsed<Expression> =>
  parseAll(new TokenStream(text), parseExpression);

export const parseSqlMergeAction = (text: string): Parsed<Expression> =>
  parseAll(new TokenStream(text), parseMergeAction);

export const parseSqlItem = (text: string): Parsed<Item> => parseAll(new TokenStream(text), parseItem);

export const parseSqlType = (text: string): Parsed<DataType> => parseAll(new TokenStream(text), parseType);

export const parseSqlQuery = (text: string): Parsed<Query> => parseAll(new TokenStream(text), parseStatement);

/** DDL such as `id INT, name STRING`, or the same as one struct type. */
export function parseSqlSchema(text: string): Parsed<DeclaredField[]> {
  return parseAll(new TokenStream(text), (stream) => {
    const isStruct = stream.accept('STRUCT', '<');
    const fields = stream.list(() => parseField(stream));
    if (isStruct) stream.closeAngle();
    else if (stream.peek().kind !== 'end') stream.expected('a comma');
    return fields;
  });
}

/** A type as Spark prints it, where the names of fields have no backticks whatever they hold. */
export function typeFromSpark(text: string): DataType {
  const { tree, whole } = parseSqlType(text.replace(/(?<=struct<|,)([^,:<>`()]+):/g, '`$1`:'));
  return whole && tree !== UNKNOWN ? tree : { kind: 'simple', name: text };
}

/**
 * The tables that a query reads, each once, as the parts of its name. Names that WITH defines are left out. In text
 * that the parser cannot follow to its end, whatever follows FROM or JOIN counts too, and `certain` is false.
 */
export function tablesRead(text: string): { tables: string[][]; certain: boolean } {
  const stream = new TokenStream(text);
  const { whole } = parseAll(stream, parseStatement);
  const names = whole ? stream.tables : [...stream.tables, ...namesAfterFrom(new TokenStream(text))];
  const tables = names.map((name) => name.map((part) => part.text)).filter((parts) => !parts.includes(''));
  const distinct = new Map(tables.map((parts) => [JSON.stringify(parts).toLowerCase(), parts]));
  const isComputed = stream.tokens.some((token) => token.key === 'IDENTIFIER');
  return { tables: [...distinct.values()], certain: whole && !isComputed };
}

function namesAfterFrom(stream: TokenStream): TokenStream['tables'] {
  while (stream.peek().kind !== 'end') {
    if (['FROM', 'JOIN'].includes(stream.next().key)) stream.tables.push(stream.list(() => stream.name('table'), '.'));
  }
  return stream.tables;
}

function parseStatement(stream: TokenStream): Query {
  if (COMMANDS.has(stream.peek().key)) stream.giveUp();
  const query = parseQuery(stream);
  let ended = false;
  while (stream.accept(';')) ended = true;
  if (ended && stream.peek().kind !== 'end')
    stream.fail('Only one query fits here. Put the next in a step of its own.');
  return query;
}

function parseAll<T>(stream: TokenStream, production: (stream: TokenStream) => T): Parsed<T> {
  // Spark replaces `${spark.some.setting}` before it parses.
  if (stream.tokens.some((token, index) => token.text === '$' && stream.tokens[index + 1]?.text === '{'))
    stream.giveUp();
  const tree = production(stream);
  if (stream.peek().kind !== 'end') refuseRest(stream);
  const problem = stream.unsupported ? undefined : stream.problem;
  const { roles, calls, selected } = stream;
  return { tree, problem, whole: !stream.unsupported && !stream.hasComputedName && !problem, roles, calls, selected };
}

function refuseRest(stream: TokenStream): void {
  const token = stream.peek();
  if (token.kind === 'word' && !stream.problem) stream.roles.set(token.start, 'bare-label');
  if (token.key === ')') stream.fail('This bracket closes nothing. Remove it, or add the opening one.');
  else if (isDecimalComma(stream)) stream.fail('In SQL a number has a decimal point, not a comma.');
  else if (token.key === ',') stream.fail('Only one entry fits here. Remove this comma and what follows it.');
  else if (token.key === 'AS') stream.fail('No alias is taken here. Remove AS and the name.');
  else if (token.key === 'IN') stream.fail('Put the values after IN in round brackets.');
  else if (OPERATOR_WORDS.has(token.key) && stream.endsItem(1)) stream.fail(`Expected a value after ${token.key}.`);
  else stream.unexpected(`Spark SQL does not expect ${shown(token)} after ${shown(stream.peek(-1))}.`);
}

function isDecimalComma(stream: TokenStream): boolean {
  const [whole, comma, fraction] = [stream.peek(-1), stream.peek(), stream.peek(1)];
  return whole.kind === 'number' && comma.key === ',' && fraction.kind === 'number' && fraction.start === whole.end + 1;
}
