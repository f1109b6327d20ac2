import { columnsNamed } from '../../analysis/columns/table';
import {
  computedFrom,
  unseenBy,
  valueNamed,
  valuesIn,
  type FanOut,
  type Grain,
  type Rows,
} from '../../analysis/rows/model';
import { modeOf } from '../../catalog/io/destination';
import { isKeyed } from '../../catalog/io/merge-fields';
import { joinKeys } from '../../catalog/transforms/join';
import type { JobNode } from '../../model/job';
import { asObject, asText, asTexts } from '../../syntax/json';
import { isSoleParam } from '../../syntax/placeholders';
import { calledName, callsIn } from '../../syntax/sql/calls';
import { parseSqlItem } from '../../syntax/sql/parse';
import { listed } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';
import type { Fix } from '../framework/problem';

type Harm = [FanOut, consequence: string];

export const fanOut: Diagnostic<JobContext> = {
  code: 'fan-out',
  severity: 'warning',
  help: 'A join matches only a part of one input’s [unique key](../sql-analysis.md#keys-and-joins), so it repeats the other input’s rows, and those are then summed or merged.',
  fixHelp: 'Joins on the rest of the key too, where both inputs have it.',
  *diagnose(context) {
    const reported = new Set<JobNode>();
    for (const [node, rows] of context.rows) {
      if (node.muted || rows.fanOuts.length === 0) continue;
      for (const [found, consequence] of [...sumsIn(node, rows), ...mergesIn(node, rows)]) {
        const { join, side, grain, unmatched } = found;
        if (reported.has(join)) continue;
        reported.add(join);
        const key = listed(
          grain.columns.map(({ name }) => name),
          'and',
        );
        const message =
          `The ${side} input has a row for each ${key}, as ${evidenceOf(grain)}. ` +
          `So this join repeats a row of the other input for each ${listed(unmatched, 'and')}, and ${consequence}. ` +
          `Join on the whole key, or first bring the ${side} input to one row for each match.`;
        yield { owner: join, path: ['on'], message, fixes: wholeKeyFixes(found, context) };
      }
    }
  },
};

function evidenceOf({ statedBy: { id, type, includedBy } }: Grain): string {
  return type === 'source' ? `the merge into the table of "${id}" shows` : `"${includedBy ?? id}" shows`;
}

/** A parameter may name any column. */
function unseenByNames(rows: Rows, names: string[]): FanOut[] {
  const values = names.filter(Boolean).map((name) => valueNamed(rows, name));
  return names.some(isSoleParam) ? [] : unseenBy(rows, values);
}

function sumsIn({ id, type, values }: JobNode, rows: Rows): Harm[] {
  const items = asTexts(type === 'group_by' ? values.agg : type === 'select' ? values.columns : undefined);
  // Where the copies of a row fall into different groups, each group has it once.
  const groups = [...asTexts(values.by), asText(values.pivot) || asText(asObject(values.pivot).column)];
  const unseen = unseenByNames(rows, groups);
  return items.flatMap((text) => {
    const { tree, whole } = parseSqlItem(text);
    // A quotient, such as a sum over a count, may cancel the copies out.
    return (whole && !text.includes('/') ? callsIn(tree.expression) : [])
      .filter((call) => call.plain && !call.isWindow && ['sum', 'try_sum'].includes(calledName(call)))
      .flatMap((call) =>
        computedFrom(valuesIn(rows, call))
          .repeatedBy.filter((found) => unseen.includes(found))
          .map((found): Harm => [
            found,
            `${text.slice(call.name[0]?.start, call.end)} in "${id}" counts it that often`,
          ]),
      );
  });
}

function mergesIn({ id, type, values }: JobNode, rows: Rows): Harm[] {
  const keys = asTexts(values.merge_keys);
  if (type !== 'destination' || !isKeyed(modeOf(values)) || keys.length === 0) return [];
  const names = [...keys, asText(values.sequence_by)];
  return unseenByNames(rows, names).map((found) => [found, `"${id}" gets several rows for one ${listed(keys, 'and')}`]);
}

function wholeKeyFixes({ join, unmatched }: FanOut, { columns }: JobContext): Fix[] {
  const keys = joinKeys(join.values);
  const { input, second } = columns.nodes.get(join) ?? {};
  const isShared = (name: string): boolean =>
    [input, second].every((set) => columnsNamed(set?.columns ?? [], name).length === 1);
  if (!keys || !unmatched.every(isShared)) return [];
  return [setValue(`Join on ${listed(unmatched, 'and')} too`, { owner: join, path: ['on'] }, [...keys, ...unmatched])];
}
