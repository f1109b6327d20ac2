/** What the search for cuts asks of a node. It goes by words, since a source's columns are seldom known. */
import { entryOf, fieldsOf } from '../../catalog/catalog';
import type { ColumnEffect } from '../../metamodel/entry';
import { shapedValues } from '../../metamodel/walk';
import type { Edge } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { linkTo } from '../../model/links';
import { asText } from '../../syntax/json';
import { nameOf, tokenize, type Token } from '../../syntax/sql/lexer';
import { parseSqlItem } from '../../syntax/sql/parse';

export const linkOf = ({ source }: Edge): string => linkTo(source.node.id, source.port);

export const effectsOf = ({ type, values, muted }: JobNode): ColumnEffect[] =>
  muted ? [] : (entryOf(type)?.columns?.(values) ?? []);

/** The names among the tokens, in lower case, as often as they occur. */
export const namesAmong = (tokens: readonly Token[]): string[] =>
  tokens.filter(({ kind }) => kind === 'word' || kind === 'quoted').map((token) => nameOf(token).toLowerCase());

/** Each piece of SQL in its fields. */
export function sqlOf({ values, muted }: JobNode): string[] {
  const fields = muted ? [] : shapedValues(fieldsOf(values), values);
  return fields.filter(({ shape }) => shape.kind === 'sql').map(({ value }) => asText(value));
}

/** Every name that its fields may give a column, in lower case. */
export function namesUsedBy({ values, muted }: JobNode): string[] {
  const fields = muted ? [] : shapedValues(fieldsOf(values), values);
  return fields.flatMap(({ value }) =>
    typeof value === 'string' ? [value.toLowerCase(), ...namesAmong(tokenize(value))] : [],
  );
}

/** The name of the column that an item of a SELECT list gives, in lower case: `*` for a star. */
export function nameOfItem(sql: string): string {
  if (/^\w+$/.test(sql)) return sql.toLowerCase();
  const { expression, aliases } = parseSqlItem(sql).tree;
  if (expression.kind === 'star') return '*';
  const name = aliases[0] ?? (expression.kind === 'column' ? expression.parts.at(-1) : undefined);
  return (name?.text ?? sql).toLowerCase();
}
