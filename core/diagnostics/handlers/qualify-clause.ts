import { parseSqlQuery } from '../../syntax/sql/parse';
import type { Diagnostic } from '../framework/diagnostic';
import { sqlTexts } from '../framework/sql-texts';
import type { FieldContext } from '../framework/subject';

export const qualifyClause: Diagnostic<FieldContext> = {
  code: 'qualify-clause',
  severity: 'warning',
  help: 'A query has `QUALIFY`, which Databricks runs and Apache Spark 3.5 to 4.1 do not.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, path, text, tokens, grammar } of sqlTexts(subjects, /qualify/i)) {
      const { whole, roles } = parseSqlQuery(text);
      if (grammar !== 'query' || !whole) continue;
      const message =
        'Apache Spark has no QUALIFY, so this runs only on Databricks. Select the window’s value in a subquery ' +
        'and test it with WHERE, or use Keep latest.';
      for (const word of tokens)
        if (word.key === 'QUALIFY' && !roles.has(word.start)) yield { owner, path, word, message };
    }
  },
};
