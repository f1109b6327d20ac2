import type { Expression, FromItem, Item, Query, QueryTerm, Select } from './ast';
import { parseWindow } from './parse-call';
import { parseExpression, parseItem, parseNames, parseSortItem, startsValue } from './parse-expression';
import { parseFrom, parseLateralViews, parseRelation } from './parse-from';
import { MAX_SQL_NESTING, type TokenStream } from './token-stream';

const SET_OPERATORS = ['UNION', 'INTERSECT', 'EXCEPT', 'MINUS'];
const TAKES_BY = ['GROUP', 'ORDER', 'CLUSTER', 'DISTRIBUTE', 'SORT'];
const TAKES_VALUE = ['WHERE', 'HAVING', 'QUALIFY', 'LIMIT', 'OFFSET'];

/** These may stand where a SELECT does, even after WITH or FROM. */
const NOT_QUERIES = ['INSERT', 'MERGE', 'UPDATE', 'DELETE', 'MAP', 'REDUCE'];

const EVERY_COLUMN: Item = { expression: { kind: 'star', target: [], except: [] }, aliases: [] };

/** Whether a query starts at `ahead`, rather than a value, a join or a column named like a keyword. */
export function startsQuery(stream: TokenStream, ahead: number): boolean {
  for (let first = ahead; first - ahead < MAX_SQL_NESTING; first++) {
    const { key } = stream.peek(first);
    if (key === 'SELECT') return !stream.endsItem(first + 1);
    if (['WITH', 'FROM', 'TABLE', 'VALUES'].includes(key)) {
      return (
        startsValue(stream, first + 1) &&
        (stream.peek(first + 1).kind !== 'symbol' || stream.peek(first + 1).key === '(')
      );
    }
    if (key !== '(') return false;
    const after = stream.closerOf(first) + 1;
    if (![')', '|>'].includes(stream.peek(after).key) && !startsClause(stream, after)) return false;
  }
  return false;
}

/** Whether the word at `ahead` starts the next clause of a query, rather than being an alias. */
export function startsClause(stream: TokenStream, ahead = 0): boolean {
  const { key } = stream.peek(ahead);
  const following = stream.peek(ahead + 1).key;
  if (stream.endsItem(ahead + 1)) return false;
  if (TAKES_BY.includes(key)) return following === 'BY';
  if (['LIMIT', 'OFFSET'].includes(following) && stream.peek(ahead + 2).kind === 'number') return key === 'FROM';
  if (TAKES_VALUE.includes(key)) return following !== 'FROM' || !startsValue(stream, ahead + 2);
  if (key === 'WINDOW') return stream.peek(ahead + 2).key === 'AS';
  if (key === 'LATERAL') return following === 'VIEW';
  return (key === 'FROM' || SET_OPERATORS.includes(key)) && (following !== 'FROM' || key !== 'FROM');
}

export function parseQuery(stream: TokenStream): Query {
  return stream.nested(() => {
    const defined = stream.definedTables.length;
    const query: Query = { definitions: [], recursive: false, terms: [], ordering: [] };
    if (stream.accept('WITH')) {
      query.recursive = stream.isName(1) && stream.peek(1).key !== 'AS' && stream.accept('RECURSIVE');
      query.definitions = stream.list(() => parseDefinition(stream, query.recursive));
    }
    query.terms.push(parseTerm(stream));
    while (stream.acceptAny(...SET_OPERATORS)) {
      stream.acceptAny('ALL', 'DISTINCT');
      query.terms.push(parseTerm(stream));
    }
    query.ordering = parseOrdering(stream);
    if (stream.at('|>')) stream.giveUp();
    stream.definedTables.length = defined;
    return query;
  });
}

function parseDefinition(stream: TokenStream, recursive: boolean): Query['definitions'][number] {
  const name = stream.name('label');
  const columns = stream.at('(') && !startsQuery(stream, 1) ? parseNames(stream) : [];
  if (stream.accept('MAX', 'RECURSION', 'LEVEL')) stream.next();
  stream.accept('AS');
  stream.expect('(');
  if (recursive) stream.definedTables.push(name.text.toLowerCase());
  const query = parseQuery(stream);
  stream.definedTables.push(name.text.toLowerCase());
  stream.expect(')');
  return { name, columns, query };
}

function parseTerm(stream: TokenStream): QueryTerm {
  if (stream.accept('(')) {
    const query = parseQuery(stream);
    stream.expect(')');
    return { kind: 'nested', query };
  }
  if (stream.at('SELECT')) return parseSelect(stream, undefined);
  let from: FromItem[] = [];
  if (stream.accept('FROM')) {
    from = parseFrom(stream);
    if (stream.at('SELECT')) return parseSelect(stream, from);
  } else if (stream.at('VALUES') || stream.accept('TABLE')) {
    from = [parseRelation(stream, 'comma', false)];
  } else if (!NOT_QUERIES.includes(stream.peek().key)) {
    stream.expected('SELECT');
  }
  if (NOT_QUERIES.includes(stream.peek().key)) stream.giveUp();
  return { kind: 'select', items: [EVERY_COLUMN], from, where: [], groups: [], after: [] };
}

/** `leading` is the FROM clause, where that came first. */
function parseSelect(stream: TokenStream, leading: FromItem[] | undefined): Select {
  stream.next();
  if (stream.at('TRANSFORM', '(') && stream.tokens.some((token) => token.key === 'USING')) stream.giveUp();
  if (startsValue(stream, 1) || stream.peek(1).key === '*') stream.acceptAny('DISTINCT', 'ALL');
  if (stream.at('TOP') && stream.peek(1).kind === 'number')
    stream.fail('Spark SQL has no TOP. End the query with LIMIT.');
  const items = stream.list(() => parseSelected(stream));
  const from = leading
    ? [...leading, ...parseLateralViews(stream)]
    : stream.accept('FROM')
      ? parseFrom(stream)
      : parseLateralViews(stream);
  const clause = (key: string): Expression[] => (stream.accept(key) ? [parseExpression(stream)] : []);
  const where = clause('WHERE');
  const groups = stream.accept('GROUP') ? parseGroups(stream) : [];
  // QUALIFY is not in every Spark, but Databricks has it.
  const after = [...clause('HAVING'), ...clause('QUALIFY'), ...parseWindows(stream), ...clause('QUALIFY')];
  return { kind: 'select', items, from, where, groups, after };
}

function parseSelected(stream: TokenStream): Item {
  const { start } = stream.peek();
  const item = parseItem(stream);
  stream.selected.push({ start, end: stream.peek(-1).end });
  return item;
}

function parseGroups(stream: TokenStream): Expression[] {
  stream.expect('BY');
  const groups = stream.list(() => parseGroup(stream)).flat();
  if (stream.accept('WITH') && !stream.acceptAny('ROLLUP', 'CUBE')) stream.expected('ROLLUP or CUBE');
  return stream.at('GROUPING', 'SETS') ? [...groups, ...parseGroup(stream)] : groups;
}

function parseGroup(stream: TokenStream): Expression[] {
  if (stream.accept('(', ')')) return [];
  if (stream.accept('GROUPING', 'SETS') || (stream.peek(1).key === '(' && stream.acceptAny('ROLLUP', 'CUBE'))) {
    return stream.nested(() => stream.bracketed(() => parseGroup(stream)).flat());
  }
  return [parseExpression(stream)];
}

function parseWindows(stream: TokenStream): Expression[] {
  const definition = (): Expression[] => {
    stream.name('label');
    stream.expect('AS');
    return parseWindow(stream);
  };
  return stream.accept('WINDOW') ? stream.list(definition).flat() : [];
}

function parseOrdering(stream: TokenStream): Expression[] {
  const sorted = ['ORDER', 'CLUSTER', 'DISTRIBUTE', 'SORT'].flatMap((key) => {
    if (!stream.accept(key)) return [];
    stream.expect('BY');
    return stream.list(() => parseSortItem(stream));
  });
  const windows = parseWindows(stream);
  const limits = ['LIMIT', 'OFFSET'].flatMap((key) => (stream.accept(key) ? [parseExpression(stream)] : []));
  return [...sorted, ...windows, ...limits];
}
