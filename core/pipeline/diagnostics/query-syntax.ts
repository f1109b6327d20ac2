import { asText } from '../../syntax/json';
import { findingReports } from '../../diagnostics/context/column-findings';
import { replaceWord } from '../../diagnostics/framework/fixes';
import { sqlSpots } from '../../analysis/placeholder-places';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { parseSqlQuery } from '../../syntax/sql/parse';
import type { PipelineContext } from '../model/lint-context';
import { isQuery } from '../model/notebook';

export const querySyntax: Diagnostic<PipelineContext> = {
  code: 'sql-syntax',
  severity: 'error',
  help: 'A SQL step’s text is not one query that Spark can parse, or a condition or action of its merge cannot be parsed.',
  fixHelp: 'Writes a parameter that is in angle brackets in braces.',
  isLocal: true,
  *diagnose({ steps, queries }) {
    for (const { columns } of queries.values())
      yield* [...findingReports('sql-syntax', columns)].filter(({ path }) => path?.[0] !== 'query');
    for (const owner of steps.filter(({ type }) => type === 'sql')) {
      const query = asText(owner.values.query);
      const spotAt = sqlSpots(query);
      // The parser takes `<name>` for a value, and Spark does not.
      for (const { 0: written, 1: name, index: start } of query.matchAll(/<<?([A-Za-z_]\w*)>>?/g)) {
        if (spotAt(start).spot !== 'value') continue;
        const place = { owner, path: ['query'], word: { start, end: start + written.length } };
        const fix = replaceWord(`Change to {${name}}`, place, query, place.word, `{${name}}`);
        yield { ...place, message: `A parameter is written {${name}}.`, fixes: [fix] };
      }
      const { problem } = parseSqlQuery(query);
      if (problem) yield { owner, path: ['query'], word: problem, message: problem.message };
      else if (!isQuery(query))
        yield {
          owner,
          path: ['query'],
          message: 'Write a query, such as a SELECT. The step writes its rows to the table.',
        };
    }
  },
};
