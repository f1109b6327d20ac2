import type { JobNode } from '../../model/job';
import type { Call, Expression, Query } from '../../syntax/sql/ast';
import { callsIn, groupOf, isAggregate } from '../../syntax/sql/calls';
import { parseSqlItem, parseSqlQuery } from '../../syntax/sql/parse';
import type { JobContext } from '../context/job-context';
import type { Diagnostic, Report } from '../framework/diagnostic';
import { replaceWord, type TextPlace } from '../framework/fixes';
import { sqlTexts } from '../framework/sql-texts';

/** After these, a filter may act as HAVING. */
const MAY_AGGREGATE = ['group_by', 'sql', 'select', 'include'];

export const misplacedFunction: Diagnostic<JobContext> = {
  code: 'misplaced-function',
  severity: 'error',
  help: 'An aggregate such as `sum(qty)` stands where each row needs a value, a window function stands in a condition, or one has no `OVER`.',
  fixHelp: 'Adds `OVER ()`, which gives each row the aggregate of all rows.',
  *diagnose({ subjects, graph }) {
    const mayBeHaving = (node: JobNode | undefined): boolean =>
      node?.type === 'filter' && graph.upstreamOf([node]).some(({ type }) => MAY_AGGREGATE.includes(type));
    for (const { owner, path, text, grammar } of sqlTexts(subjects, /\w\s*\(/)) {
      const place = { owner, path };
      const { tree, whole, calls } = grammar === 'query' ? parseSqlQuery(text) : parseSqlItem(text);
      if (!whole) continue;
      for (const call of calls.filter((each) => groupOf(each) === 'window' && !each.isWindow))
        yield about(place, call, 'needs a window. Add OVER (PARTITION BY … ORDER BY …).');
      if ('terms' in tree) {
        for (const call of whereClausesOf(tree).flatMap(callsIn)) yield* inCondition(place, call, 'Use HAVING.');
      } else if (grammar === 'expression') {
        for (const call of callsIn(tree.expression).filter(isAggregate)) yield inEachRow(place, text, call);
      } else if (grammar !== 'selection' && grammar !== 'constant') {
        for (const call of callsIn(tree.expression).filter(
          (each) => each.isWindow || (isAggregate(each) && !mayBeHaving(owner)),
        ))
          yield* inCondition(place, call, 'Work it out first, in Group by.');
      }
    }
  },
};

function about(place: TextPlace, { name: [name] }: Call, fault: string): Report {
  return { ...place, word: name, message: `${name?.text}() ${fault}` };
}

function* inCondition(place: TextPlace, call: Call, forAggregate: string): Iterable<Report> {
  if (call.isWindow)
    yield about(place, call, 'has a window, which a condition cannot. Make it a column first, and test that column.');
  else if (isAggregate(call)) yield about(place, call, `works on many rows, and this tests one. ${forAggregate}`);
}

function inEachRow(place: TextPlace, text: string, call: Call): Report {
  const fault = 'gives one value for many rows. Use Group by, or add OVER () to give it to each row.';
  const fix = replaceWord('Add OVER ()', place, text, { start: call.end, end: call.end }, ' OVER ()');
  return { ...about(place, call, fault), fixes: [fix] };
}

/** Not those of subqueries in expressions, where an aggregate may belong to the query outside. */
function whereClausesOf({ definitions, terms }: Query): Expression[] {
  return [
    ...definitions.flatMap(({ query }) => whereClausesOf(query)),
    ...terms.flatMap((term) =>
      term.kind === 'nested'
        ? whereClausesOf(term.query)
        : [
            ...term.where,
            ...term.from.flatMap((item) =>
              item.kind === 'join' && item.relation.kind === 'query' ? whereClausesOf(item.relation.query) : [],
            ),
          ],
    ),
  ];
}
