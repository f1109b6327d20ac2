import type { SqlGrammar } from '../../metamodel/field';
import type { JsonPath } from '../../syntax/json';
import { tokenize, type Token } from '../../syntax/sql/lexer';
import { MAX_SQL_CHARACTERS } from '../../syntax/sql/token-stream';
import type { Owner } from './diagnostic';
import type { Subject } from './subject';

export interface SqlText<Who> {
  owner: Who | undefined;
  path: JsonPath;
  text: string;
  grammar: SqlGrammar;
  /** Without comments. */
  tokens: Token[];
}

/** The expressions and queries that `hint` matches, which spares a diagnostic from splitting all the others into tokens. */
export function* sqlTexts<Who extends Owner>(subjects: readonly Subject<Who>[], hint: RegExp): Iterable<SqlText<Who>> {
  for (const { owner, shaped } of subjects) {
    for (const { path, shape, value: text } of shaped) {
      if (shape.kind !== 'sql' || shape.grammar === 'type' || shape.grammar === 'schema') continue;
      if (typeof text !== 'string' || text.length > MAX_SQL_CHARACTERS || !hint.test(text)) continue;
      yield {
        owner,
        path,
        text,
        grammar: shape.grammar,
        tokens: tokenize(text).filter(({ kind }) => kind !== 'comment'),
      };
    }
  }
}

/** What lies between the quotes of a string that has no escape and no placeholder. */
export function plainString(token: Token | undefined): string | undefined {
  return token?.kind === 'string' && !token.unclosed ? /^['"]([^\\{]*)['"]$/.exec(token.text)?.[1] : undefined;
}
