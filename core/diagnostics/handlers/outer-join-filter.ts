import { otherSide } from '../../analysis/rows/join-rows';
import { sideOf, valueOf, type Padding, type Rows } from '../../analysis/rows/model';
import { joinKind } from '../../catalog/transforms/join';
import { isBlank } from '../../metamodel/shapes';
import type { Intent } from '../../model/intent';
import type { JobNode } from '../../model/job';
import { pathOfHandle } from '../../model/links';
import { asText } from '../../syntax/json';
import type { Expression } from '../../syntax/sql/ast';
import { columnsIn, rejectedNull } from '../../syntax/sql/conditions';
import { parseSqlExpression } from '../../syntax/sql/parse';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';
import type { Fix } from '../framework/problem';

export const outerJoinFilter: Diagnostic<JobContext> = {
  code: 'outer-join-filter',
  severity: 'warning',
  help: 'After a left, right or full join, a filter needs a value in a column that is NULL where nothing matched. It drops the very rows that the join was to keep.',
  fixHelp:
    'Moves the filter before the join, which keeps those rows; or changes the join’s kind to what it amounts to.',
  *diagnose(context) {
    const reported = new Set<Padding>();
    for (const [owner, rows] of context.rows) {
      if (owner.type !== 'filter' || owner.muted || rows.paddings.length === 0) continue;
      if (context.graph.edgesFrom(owner).some(({ source }) => source.port === 'rest')) continue;
      const { tree, whole } = parseSqlExpression(asText(owner.values.condition));
      for (const padding of whole ? rows.paddings : []) {
        const parts = rejectedNull(tree, (column) => valueOf(rows, column).padding === padding)?.parts;
        const [first, last] = [parts?.[0], parts?.at(-1)];
        if (!first || !last || reported.has(padding)) continue;
        reported.add(padding);
        const { join, side } = padding;
        const message =
          `"${last.text}" is NULL in the ${otherSide(side)} rows that "${join.includedBy ?? join.id}" finds no match for, ` +
          `so this filter drops them all, though a ${joinKind(join.values)} join is meant to keep them. ` +
          `Filter the ${side} input before the join, or allow for NULL here.`;
        const fixes = [...filterFirst(context, owner, tree, rows, padding), ...narrowJoin(owner, padding)];
        yield { owner, path: ['condition'], word: { start: first.start, end: last.end }, message, fixes };
      }
    }
  },
};

function filterFirst({ graph }: JobContext, filter: JobNode, tree: Expression, rows: Rows, padding: Padding): Fix[] {
  const { join, side } = padding;
  const columns = columnsIn(tree);
  if (filter.input !== join.id || columns.some((column) => valueOf(rows, column).padding !== padding)) return [];
  let condition = asText(filter.values.condition);
  for (const { parts } of columns.filter(sideOf).toReversed())
    condition = condition.slice(0, parts[0]?.start) + condition.slice(parts[1]?.start);
  const handle = side === 'left' ? 'input' : 'with';
  const intents: Intent[] = [
    ...graph
      .edgesFrom(filter)
      .map(({ to, handle: own }): Intent => ({ kind: 'set', node: to.id, path: pathOfHandle(own), value: join.id })),
    { kind: 'set', node: filter.id, path: ['input'], value: join[handle] ?? '' },
    { kind: 'set', node: filter.id, path: ['condition'], value: condition },
    { kind: 'set', node: join.id, path: [handle], value: filter.id },
  ];
  return [{ title: `Filter the ${side} input before the join`, intents }];
}

function narrowJoin(filter: JobNode, { join, side }: Padding): Fix[] {
  if (!isBlank(filter.values.skip_if_false) || join.includedBy) return [];
  const how = joinKind(join.values) === 'full' ? side : 'inner';
  return [setValue(`Make the join ${how}, which gives the same rows`, { owner: join, path: ['how'] }, how)];
}
