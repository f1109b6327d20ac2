import { asText } from '../../job/json';
import type { Rule } from '../../lint/rule';
import { parseSqlQuery } from '../../sql/parse';
import type { PipelineContext } from '../context';
import { isQuery } from '../notebook';

export const querySyntax: Rule<PipelineContext> = {
  code: 'sql-syntax',
  severity: 'error',
  help: 'A SQL step’s text is not one query that Spark can parse.',
  isLocal: true,
  *check({ steps }) {
    for (const owner of steps.filter(({ type }) => type === 'sql')) {
      const query = asText(owner.values.query);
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
