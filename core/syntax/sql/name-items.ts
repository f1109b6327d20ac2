/** Spark names a column that has no alias after its SQL, with every value that was filled in. */
import { splitPlaceholders, type Placeholder } from '../placeholders';
import { SQL_FUNCTIONS } from './functions';
import { tokenize } from './lexer';
import { parseSqlItem, parseSqlQuery } from './parse';

type IsSecret = (placeholder: Placeholder) => boolean;

/** A query, with an alias on each entry of its SELECT lists that would be named after a secret. */
export function withSecretsUnnamed(sql: string, isSecret: IsSecret): string {
  if (!holdsSecret(sql, isSecret)) return sql;
  return parseSqlQuery(sql)
    .selected.toSorted((first, second) => second.end - first.end)
    .reduce(
      (text, { start, end }) => text.slice(0, end) + aliasFor(sql.slice(start, end), isSecret) + text.slice(end),
      sql,
    );
}

/** The same for one entry. */
export function withSecretUnnamed(item: string, isSecret: IsSecret): string {
  const end = tokenize(item).findLast(({ kind }) => kind !== 'end' && kind !== 'comment')?.end ?? 0;
  return item.slice(0, end) + aliasFor(item.slice(0, end), isSecret) + item.slice(end);
}

/** The entry as it is written, with each placeholder's name in its place. */
function aliasFor(item: string, isSecret: IsSecret): string {
  // Between backticks a placeholder is a name on purpose.
  if (!tokenize(item).some(({ kind, text }) => kind !== 'quoted' && holdsSecret(text, isSecret))) return '';
  const { expression, aliases } = parseSqlItem(item).tree;
  const called = expression.kind === 'call' ? (expression.name[0]?.text.toLowerCase() ?? '') : '';
  const namesItself = ['identifier', 'json_tuple'].includes(called) || SQL_FUNCTIONS.get(called)?.group === 'generator';
  if (aliases.length > 0 || namesItself) return '';
  const parts = splitPlaceholders(item).map((part) => (typeof part === 'string' ? part : part.name));
  return ` AS \`${parts.join('').replace(/\s+/g, ' ').replaceAll('`', '')}\``;
}

const holdsSecret = (text: string, isSecret: IsSecret): boolean =>
  splitPlaceholders(text).some((part) => typeof part !== 'string' && isSecret(part));
