/** Turns SQL with placeholders into the parts of an f-string in which every value stays data. */
import { splitPlaceholders, type Placeholder } from '../syntax/placeholders';
import { tokenize, type Token } from '../syntax/sql/lexer';
import { CompileError } from './compile-error';
import type { TextPart } from '../syntax/python';

/** The Python code that gives a placeholder's value. */
export type ValueOf = (placeholder: Placeholder) => string;

interface ListItems {
  /** `IN (…)` cannot be empty; `array(…)` can. */
  isIn: boolean;
  items: Token[][];
  commas: Token[];
}

export function fillSql(sql: string, valueOf: ValueOf): TextPart[] {
  const tokens = tokenize(sql);
  const replaced = fillLists(tokens, (token) => valueOf(placeholderIn(token)));
  for (const token of countsIn(tokens))
    replaced.set(token, [{ code: `jg.sql_count(${valueOf(placeholderIn(token))})` }]);
  const parts: TextPart[] = [];
  let position = 0;
  for (const token of tokens) {
    const filled = replaced.get(token) ?? fillToken(token, valueOf);
    // A value that touched a word or a quote would join it, as in x'41' or r'…'.
    const isValue = token.kind === 'placeholder';
    const before = isValue && /[\w'"`.}]/.test(sql.charAt(token.start - 1)) ? ' ' : '';
    const after = isValue && /[\w'"`.]/.test(sql.charAt(token.end)) ? ' ' : '';
    const gap = sql.slice(position, token.start);
    // A line break may be what ends a comment.
    const isDropped = replaced.has(token) && filled.length === 0 && !/[\r\n]/.test(gap);
    parts.push(isDropped ? '' : gap + before, ...filled, after);
    position = token.end;
  }
  return parts;
}

const placeholderIn = (token: Token): Placeholder => splitPlaceholders(token.text)[0] as Placeholder;

/** The placeholders that stand where SQL takes a number, and converts no text to one. */
function countsIn(all: Token[]): Token[] {
  const tokens = all.filter(({ kind }) => kind !== 'comment');
  const key = (at: number): string => tokens[at]?.key ?? '';
  return tokens.filter(
    ({ kind }, at) =>
      kind === 'placeholder' &&
      (['LIMIT', 'OFFSET'].includes(key(at - 1)) ||
        ['PRECEDING', 'FOLLOWING', 'PERCENT', 'ROWS'].includes(key(at + 1)) ||
        (key(at - 1) === '(' && ['NTILE', 'REPEATABLE', 'RAND', 'RANDN'].includes(key(at - 2)))),
  );
}

function fillToken(token: Token, valueOf: ValueOf): TextPart[] {
  if (token.kind === 'comment') return [token.text];
  const parts = splitPlaceholders(token.text);
  return parts.flatMap((part, index): TextPart[] => {
    if (typeof part === 'string') {
      // An odd backslash would escape the first character of the value after it.
      const dangling = token.kind === 'string' && !/^r/i.test(token.text) && /(?<!\\)(\\\\)*\\$/.test(part);
      return [dangling && index < parts.length - 1 ? `${part}\\` : part];
    }
    const value = valueOf(part);
    if (token.kind === 'placeholder') return [{ code: `jg.sql_value(${value})` }];
    if (token.kind === 'quoted') return [{ code: `jg.sql_backticked(${value})` }];
    const escaped = { code: `jg.sql_text(${value})` };
    // A raw string has no escapes, so it is closed and reopened around a plain one.
    const [, rawQuote] = /^r(['"])/i.exec(token.text) ?? [];
    return rawQuote ? [`${rawQuote} '`, escaped, `' r${rawQuote}`] : [escaped];
  });
}

/** A list parameter may be empty, so in `IN (…)` and `array(…)` it brings its own comma. */
function fillLists(tokens: Token[], valueOf: (token: Token) => string): Map<Token, TextPart[]> {
  const replaced = new Map<Token, TextPart[]>();
  for (const { isIn, items, commas } of listsIn(tokens)) {
    const alone = items.map(([first, second]) => (first?.kind === 'placeholder' && !second ? first : undefined));
    const anchor = alone.indexOf(undefined);
    alone.forEach((token, index) => {
      if (!token) return;
      const leads = index < anchor;
      const comma = commas[leads ? index : index - 1];
      if (comma) replaced.set(comma, []);
      if (anchor >= 0) {
        replaced.set(token, [{ code: `jg.sql_items(${valueOf(token)}, ${leads ? 'after' : 'before'}=', ')` }]);
      } else if (index > 0) {
        replaced.set(token, []);
      } else {
        const values = alone.flatMap((each) => (each ? [valueOf(each)] : []));
        replaced.set(token, [{ code: `${isIn ? 'jg.sql_in_list' : 'jg.sql_items'}(${values.join(', ')})` }]);
      }
    });
  }
  return replaced;
}

function listsIn(tokens: Token[]): ListItems[] {
  const lists: ListItems[] = [];
  const open: ListItems[] = [];
  let previous = '';
  for (const token of tokens.filter(({ kind }) => kind !== 'comment')) {
    const innermost = open.at(-1);
    if (token.key === ')') {
      open.pop();
    } else if (token.key === ',') {
      innermost?.commas.push(token);
      innermost?.items.push([]);
    } else {
      innermost?.items.at(-1)?.push(token);
    }
    if (token.key === '(') {
      const opened = { isIn: previous === 'IN', items: [[]], commas: [] };
      open.push(opened);
      if (previous === 'IN' || previous === 'ARRAY') lists.push(opened);
    }
    previous = token.key;
  }
  return lists.filter(({ items }) => !['SELECT', 'WITH', 'VALUES'].includes(items[0]?.[0]?.key ?? ''));
}

const BACKSLASH_DIALECTS = ['mysql', 'mariadb', 'snowflake', 'redshift', 'bigquery'];

/** The same for a query that a database runs, with its own comments, quotes and escapes. */
export function fillForeignSql(sql: string, dialect: string, valueOf: ValueOf): TextPart[] {
  const hasBackslashes = BACKSLASH_DIALECTS.includes(dialect);
  const between = (quote: string, escapes: boolean): string =>
    escapes ? String.raw`${quote}(?:\\[^]|[^\\${quote}])*${quote}?` : `${quote}[^${quote}]*${quote}?`;
  const pieces = [
    String.raw`(?:--${/^(mysql|mariadb|bigquery)$/.test(dialect) ? '|#' : ''})[^\n]*|/\*[^]*?(?:\*/|$)`,
    String.raw`(?<!\w)[eE]${between("'", true)}|\$(?<tag>\w*)\$[^]*?\$\k<tag>\$|(?<!\w)[qQ]'[^]*?[^\w\s]'`,
    between("'", hasBackslashes),
    between('"', hasBackslashes),
    between('`', false),
    dialect === 'sqlserver' ? String.raw`\[[^\]]*\]?` : '(?!)',
    String.raw`\w+|\$\{env:\w+\}|\{+!*[\w:]*\}*|[^]`,
  ];
  return [...sql.matchAll(new RegExp(pieces.join('|'), 'g'))].flatMap(([piece]) => {
    if (/^(--|#|\/\*)/.test(piece)) return [piece];
    const parts = splitPlaceholders(piece);
    return parts.map((part, index): TextPart => {
      if (typeof part === 'string') return part;
      if (parts.length === 1) return { code: `jg.database_value(${valueOf(part)}, '${dialect}')` };
      const followsBackslash = hasBackslashes && /(?<!\\)(\\\\)*\\$/.test(String(parts[index - 1]));
      if (piece.startsWith("'") && !followsBackslash)
        return { code: `jg.database_text(${valueOf(part)}, '${dialect}')` };
      throw new CompileError(
        `In a database’s query, {${part.name}} can stand alone or in plain single quotes. Move it out of ${piece}.`,
      );
    });
  });
}
