/** The words of a node or step that spell a column's name, whichever column they mean. */
import { isJoinKey } from '../../analysis/columns/node-reader';
import type { Fields } from '../../metamodel/field';
import { shapedValues } from '../../metamodel/walk';
import type { JsonObject, JsonPath } from '../../syntax/json';
import { tokenize, type Range, type Token } from '../../syntax/sql/lexer';
import {
  parseSqlExpression,
  parseSqlItem,
  parseSqlMergeAction,
  parseSqlQuery,
  parseSqlSchema,
} from '../../syntax/sql/parse';

export interface Mention extends Range {
  path: JsonPath;
  onKey: boolean;
  /** The whole value or key. */
  text: string;
  /** Whether it is in SQL, where a name may need backticks, or is a field that takes a name as it is. */
  isSql: boolean;
  /** It is in a field for a new column's name. */
  declares: boolean;
  /** It names a column of another input than the main one. */
  isOfOther: boolean;
}

const PARSERS = {
  query: parseSqlQuery,
  schema: parseSqlSchema,
  selection: parseSqlItem,
  'merge-action': parseSqlMergeAction,
};

/** `key` is the name in lower case. In SQL that cannot be parsed, any word counts. */
export function mentionsOf(key: string, fields: Fields, values: JsonObject): Mention[] {
  return shapedValues(fields, values).flatMap(({ path, shape, value: text, isKey: onKey }): Mention[] => {
    if (typeof text !== 'string' || !text.replaceAll('``', '`').toLowerCase().includes(key)) return [];
    const declares = shape.kind === 'text' && shape.role === 'new-column';
    const place = { path, onKey, text, declares, isOfOther: shape.kind === 'column' && shape.of !== undefined };
    if (declares || shape.kind === 'column' || isJoinKey({ values }, path))
      return text.toLowerCase() === key ? [{ ...place, isSql: false, start: 0, end: text.length }] : [];
    if (shape.kind !== 'sql' || shape.grammar === 'type' || shape.grammar === 'constant') return [];
    const { whole, roles } = (PARSERS[shape.grammar as keyof typeof PARSERS] ?? parseSqlExpression)(text);
    const isColumn = (token: Token, next: Token | undefined): boolean =>
      shape.grammar === 'merge-action' || !whole
        ? next?.key !== '('
        : roles.get(token.start) === 'value' && next?.key !== '(';
    return codeTokens(text)
      .filter((token, at, all) => nameOf(token)?.toLowerCase() === key && isColumn(token, all[at + 1]))
      .map(({ start, end }) => ({ ...place, isSql: true, start, end }));
  });
}

export const codeTokens = (sql: string): Token[] =>
  tokenize(sql).filter(({ kind }) => kind !== 'comment' && kind !== 'end');

export function nameOf({ kind, text }: Token): string | undefined {
  return kind === 'quoted' ? text.slice(1, -1).replaceAll('``', '`') : kind === 'word' ? text : undefined;
}

/** Whether any text has the name as a word of its own. */
export function hasWord(text: string, name: string): boolean {
  return new RegExp(`(?<!\\w)${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?!\\w)`, 'i').test(text);
}

/** The same for the texts inside a value, where JSON's own escapes would hide a word. */
export const holdsWord = (value: unknown, name: string): boolean =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).some(([key, inner]) => hasWord(key, name) || holdsWord(inner, name))
    : typeof value === 'string' && hasWord(value, name);

/** The word before the bracket that an offset lies in, in capitals, and whether the name there is a whole argument. */
export function bracketAround(sql: string, offset: number): { word: string; isAlone: boolean } {
  const tokens = codeTokens(sql);
  const at = tokens.findIndex(({ start }) => start === offset);
  let first = at;
  while (tokens[first - 1]?.key === '.') first -= 2;
  const isAlone = ['(', ','].includes(tokens[first - 1]?.key ?? '') && [',', ')'].includes(tokens[at + 1]?.key ?? '');
  let depth = 0;
  const open = tokens
    .slice(0, Math.max(at, 0))
    .findLastIndex(({ key }) => (depth += key === ')' ? 1 : key === '(' ? -1 : 0) < 0);
  return { word: tokens[open - 1]?.key ?? '', isAlone };
}
