/** Nothing marks a literal in SQL as a secret, so it is judged by its looks and by its company. */
import { splitPlaceholders } from '../syntax/placeholders';
import { isSecretName } from '../secrets/secret-names';
import { tokenize, type Token } from '../syntax/sql/lexer';

const SHORTEST_KEY = 8;
const HASH_FUNCTION = /^(SHA[12]?|MD5|CRC32|HASH|XXHASH64|HMAC\w*)$/;
const TIMESTAMP = /\d{4}-\d\d-\d\dT[\d:.]+Z?/g;

// What may stand between a name and its value, as in `token NOT IN ('a', 'b')`.
const LINKS = new Set(['=', '==', '!=', '<>', '<=>', '=>', '(', ')', ',', 'NOT', 'IN', 'LIKE', 'ILIKE', 'RLIKE']);

/** Whether it has a word that mixes letters with digits, or is longer than any in a language. */
export function looksLikeKey(text: string): boolean {
  return splitPlaceholders(text.replace(TIMESTAMP, ' '))
    .flatMap((part) => (typeof part === 'string' ? part.split(/[\s/]/) : []))
    .some((word) => word.length >= SHORTEST_KEY && /[a-z]\d|\d[a-z]|[a-z]{24}/i.test(word));
}

/** The SQL with `hide` applied to each literal or placeholder that may be a secret; with `all`, to every one. */
export function hideSecretLiterals(sql: string, all: boolean, hide: (literal: string) => string): string {
  const tokens = tokenize(sql).filter(({ kind }) => kind !== 'comment');
  /** For each open bracket, whether it lies in a call that hashes, where a literal is a salt. */
  const hashing: boolean[] = [];
  let followsSecretName = false;
  let [shown, position] = ['', 0];
  for (const [index, token] of tokens.entries()) {
    if (token.key === '(') hashing.push(hashing.at(-1) === true || HASH_FUNCTION.test(tokens[index - 1]?.key ?? ''));
    if (token.key === ')') hashing.pop();
    if (token.kind !== 'string' && token.kind !== 'placeholder') {
      if (!LINKS.has(token.key)) followsSecretName = isSecretIdentifier(token);
      continue;
    }
    const [next, afterNext] = [tokens[index + 1], tokens[index + 2]];
    const precedesSecretName = isSecretIdentifier(/^(AS|=|==|!=|<>)$/.test(next?.key ?? '') ? afterNext : next);
    if (all || hashing.at(-1) || followsSecretName || precedesSecretName || looksLikeKey(contentOf(token))) {
      shown += sql.slice(position, token.start) + hide(token.text);
      position = token.end;
    }
    // A key of a map or a struct, as in `map('password', 'x')`.
    followsSecretName ||= token.kind === 'string' && isSecretName(contentOf(token));
  }
  return shown + sql.slice(position);
}

const contentOf = ({ text }: Token): string => text.replace(/^r?['"]|['"]$/gi, '');

const isSecretIdentifier = (token: Token | undefined): boolean =>
  (token?.kind === 'word' || token?.kind === 'quoted') && isSecretName(token.text.replaceAll('`', ''));
