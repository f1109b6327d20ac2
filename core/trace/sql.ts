/** Reads and rewrites a node's SQL, so that the mark of a traced row passes it and changes nothing. */
import type { FromItem } from '../syntax/sql/ast';
import { SQL_FUNCTIONS } from '../syntax/sql/functions';
import { nameOf, tokenize, type Token } from '../syntax/sql/lexer';
import { parseSqlExpression, parseSqlItem, parseSqlQuery, type Parsed } from '../syntax/sql/parse';
import { quoteName } from '../syntax/sql/quote';

/** As in the runtime's `inspection/tracing/marks.py`. */
export const MARK = 'jobgraph_traced_row';

const tokensOf = (sql: string): Token[] => tokenize(sql).filter(({ kind }) => kind !== 'comment');

/** The stars that stand for all columns inside a call, as in `struct(*)`. That of `count(*)` stands for none. */
function innerStars(tokens: Token[]): number[] {
  const key = (at: number): string => tokens[at]?.key ?? '';
  let depth = 0;
  return tokens.flatMap((token, at) => {
    depth += Number(token.key === '(') - Number(token.key === ')');
    const isStar = token.key === '*' && ['(', ',', '.', 'DISTINCT'].includes(key(at - 1));
    return isStar && depth > 0 && !(key(at - 2) === 'COUNT' && key(at - 1) === '(') ? [at] : [];
  });
}

export const readsAllColumns = (sql: string): boolean => innerStars(tokensOf(sql)).length > 0;

/** Keeps the mark out of `struct(*)` and the like. It has no qualifier, so `l.*` never holds it. */
export function overlookingMark(sql: string): string {
  const tokens = tokensOf(sql);
  return innerStars(tokens).reduceRight((text, at) => {
    if (tokens[at - 1]?.key === '.') return text;
    const hasExcept = tokens[at + 1]?.key === 'EXCEPT';
    const end = tokens[hasExcept ? at + 2 : at]?.end;
    return text.slice(0, end) + (hasExcept ? `${MARK}, ` : ` EXCEPT (${MARK})`) + text.slice(end);
  }, sql);
}

export const selectsEverything = (item: string): boolean => tokensOf(item)[0]?.key === '*';

const groupsCalled = ({ calls }: Parsed<unknown>): (string | undefined)[] =>
  calls
    .filter(({ isWindow }) => !isWindow)
    .map(({ name }) => SQL_FUNCTIONS.get(name.map(({ text }) => text.toLowerCase()).join('.'))?.group);

const countOf = (tokens: Token[], key: string): number => tokens.filter((token) => token.key === key).length;

export function aggregates(item: string): boolean {
  return groupsCalled(parseSqlItem(item)).includes('agg') && countOf(tokensOf(item), 'SELECT') === 0;
}

/** Whether it is known to give one value for each row. A function that is not Spark's may be a generator. */
export function isScalar(item: string): boolean {
  const parsed = parseSqlItem(item);
  return parsed.whole && groupsCalled(parsed).every((group) => group !== undefined && group !== 'generator');
}

/** The words that may be columns, but for those that `qualifier` and a dot come before. */
export function namesIn(sql: string, qualifier?: string): string[] {
  const tokens = tokensOf(sql);
  const isOthers = (at: number): boolean => tokens[at - 1]?.key === '.' && tokens[at - 2]?.key === qualifier;
  return tokens.filter(({ kind }, at) => (kind === 'word' || kind === 'quoted') && !isOthers(at)).map(nameOf);
}

export interface MarkedQuery {
  query: string;
  /** The indexes of the views whose rows can be among those that it gives. */
  carried: number[];
}

/** The query with the mark as one more column. Undefined unless it is one SELECT whose rows that cannot change. */
export function markedQuery(query: string, views: readonly string[]): MarkedQuery | undefined {
  const parsed = parseSqlQuery(query);
  const tokens = tokensOf(query);
  const follows = (first: string, test: (next: Token) => boolean): boolean =>
    tokens.some((token, at) => tokens[at - 1]?.key === first && test(token));
  const [select, another] = parsed.tree.terms;
  const end = parsed.selected.at(-1)?.end ?? 0;
  if (!parsed.whole || select?.kind !== 'select' || another || countOf(tokens, 'SELECT') !== 1) return undefined;
  if (parsed.tree.definitions.length > 0 || !select.from.every(isPlain) || innerStars(tokens).length > 0)
    return undefined;
  if (follows('SELECT', ({ key }) => key === 'DISTINCT') || countOf(tokens, 'TABLE') > 0) return undefined;

  const groups = follows('GROUP', ({ key }) => key === 'BY') || countOf(tokens, 'HAVING') > 0;
  const isAggregate = groups || groupsCalled(parsed).includes('agg');
  // A star brings the views' marks into the list, where they would shift what goes by position.
  const sortsByPosition = tokens.some(
    ({ kind, key, start }, at) =>
      start > end &&
      (kind === 'number' || kind === 'placeholder' || key === 'ALL') &&
      ['BY', ','].includes(tokens[at - 1]?.key ?? '') &&
      countOf(tokens.slice(0, at), 'BY') > 0,
  );
  if ((isAggregate || sortsByPosition) && select.items.some(({ expression }) => expression.kind === 'star'))
    return undefined;

  const sides = select.from.flatMap((item) => {
    if (item.kind !== 'join' || item.relation.kind !== 'table' || item.how === 'semi') return [];
    const name = item.relation.name.map(({ text }) => text).join('.');
    const index = views.findIndex((view) => view.toLowerCase() === name.toLowerCase());
    return index < 0 ? [] : [{ index, mark: `${quoteName(item.alias?.name.text ?? name)}.${MARK}_${index}` }];
  });
  if (sides.length === 0) return undefined;
  const anySide = sides.map(({ mark }) => `${mark} AND ${mark} IS NOT NULL`).join(' OR ');
  const mark = isAggregate ? `coalesce(max(${anySide}), false)` : anySide;
  return {
    query: `${query.slice(0, end)}, ${mark} AS ${MARK}${query.slice(end)}`,
    carried: [...new Set(sides.map(({ index }) => index))],
  };
}

/** The WHERE of a query in which nothing else can leave out a row or merge two. */
export function soleCondition(query: string): string | undefined {
  const parsed = parseSqlQuery(query);
  const tokens = tokensOf(query);
  const [select] = parsed.tree.terms;
  const at = tokens.findIndex(({ key }) => key === 'WHERE');
  const isSimple = parsed.whole && select?.kind === 'select' && select.from.length === 1 && select.where.length === 1;
  const reshapes = groupsCalled(parsed).some((group) => group === 'agg' || group === 'generator');
  if (!isSimple || reshapes || countOf(tokens, 'SELECT') !== 1 || countOf(tokens, 'DISTINCT') > 0) return undefined;
  const condition = query.slice(tokens[at]?.end).replace(/;\s*$/, '');
  return parseSqlExpression(condition).whole && countOf(tokens, 'TABLESAMPLE') === 0 ? condition : undefined;
}

function isPlain(item: FromItem): boolean {
  if (item.kind !== 'join') return item.kind === 'lateral-view';
  const isRenamed = item.relation.kind === 'table' && (item.alias?.columns.length ?? 0) > 0;
  return !item.natural && !isRenamed && item.relation.kind !== 'group';
}
