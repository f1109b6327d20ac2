import type { FromItem, Query, Select } from '../../syntax/sql/ast';
import { rejectedNull } from '../../syntax/sql/conditions';
import { parseSqlQuery } from '../../syntax/sql/parse';
import type { Diagnostic } from '../framework/diagnostic';
import { sqlTexts } from '../framework/sql-texts';
import type { FieldContext } from '../framework/subject';

export const outerJoinWhere: Diagnostic<FieldContext> = {
  code: 'outer-join-where',
  severity: 'warning',
  help: 'A query’s WHERE needs a value in a column of a table that it joins with LEFT JOIN. It drops the very rows that the join was to keep.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, path, text, grammar } of sqlTexts(subjects, /\bleft\s+(outer\s+)?join\b/i)) {
      const { tree, whole } = parseSqlQuery(text);
      for (const { from, where } of grammar === 'query' && whole ? selectsIn(tree) : []) {
        for (const table of from.flatMap(leftJoinedName)) {
          const [parts] = where.flatMap((condition) => {
            const column = rejectedNull(
              condition,
              (each) => each.parts.length > 1 && each.parts[0]?.text.toLowerCase() === table,
            );
            return column ? [column.parts] : [];
          });
          const [first, last] = [parts?.[0], parts?.at(-1)];
          if (!first || !last) continue;
          const message =
            `${text.slice(first.start, last.end)} is NULL in the rows that the LEFT JOIN finds no match for, so this ` +
            'drops them all. To keep them, move the condition into ON. To drop them, write JOIN.';
          yield { owner, path, word: { start: first.start, end: last.end }, message };
        }
      }
    }
  },
};

function leftJoinedName(item: FromItem): string[] {
  if (item.kind !== 'join' || item.how !== 'left') return [];
  const name = item.alias?.name ?? (item.relation.kind === 'table' ? item.relation.name.at(-1) : undefined);
  return name ? [name.text.toLowerCase()] : [];
}

/** Those of its definitions and its FROM clauses too. */
function* selectsIn({ definitions, terms }: Query): Iterable<Select> {
  for (const { query } of definitions) yield* selectsIn(query);
  for (const term of terms) {
    if (term.kind === 'nested') {
      yield* selectsIn(term.query);
      continue;
    }
    yield term;
    for (const item of term.from) {
      if (item.kind === 'join' && item.relation.kind === 'query') yield* selectsIn(item.relation.query);
    }
  }
}
