import { asList, asText, asTexts } from '../../syntax/json';
import { isSoleParam } from '../../syntax/placeholders';
import type { Expression, Name } from '../../syntax/sql/ast';
import { callsIn, groupOf, isAggregate, partsOf } from '../../syntax/sql/calls';
import { parseSqlItem } from '../../syntax/sql/parse';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

/** Names that Spark takes for a call, and the qualifiers of a join. */
const NO_COLUMN = /^(?:current_\w+|(?:session_)?user|grouping__id|l|r)$/;

export const notAggregated: Diagnostic<JobContext> = {
  code: 'not-aggregated',
  severity: 'error',
  help: 'Among aggregates, a column stands outside any aggregate function and is not one of the group’s, so it has no single value.',
  fixHelp: 'Groups by that column too.',
  isLocal: true,
  *diagnose(context) {
    for (const owner of context.active('group_by', 'select')) {
      const key = owner.type === 'select' ? 'columns' : 'agg';
      const items = asList(owner.values[key]).map((text) => parseSqlItem(asText(text)));
      if (key === 'columns' && !items.some(({ tree }) => callsIn(tree.expression).some(isAggregate))) continue;
      const by = asTexts(owner.values.by);
      if (by.some(isSoleParam)) continue;
      const aliases = items.flatMap(({ tree }) => tree.aliases.map(({ text }) => text));
      const single = new Set(by.map((name) => name.toLowerCase()));
      for (const [index, { tree, whole }] of items.entries()) {
        const word = whole
          ? looseColumns(tree.expression).find(({ text }) => !single.has(text.toLowerCase()))
          : undefined;
        for (const { text } of tree.aliases) single.add(text.toLowerCase());
        if (!word) continue;
        const remedy = key === 'agg' ? 'group by it' : 'use Group by';
        const message = `"${word.text}" has many values in a group. Put it in an aggregate such as max(), or ${remedy}.`;
        const group = setValue(`Group by "${word.text}" too`, { owner, path: ['by'] }, [...by, word.text]);
        // On its own, the entry would then repeat the group's column.
        const isBare = tree.expression.kind === 'column' && tree.aliases.length === 0;
        if (isBare) group.intents.push({ kind: 'remove', node: owner.id, path: [key, index] });
        const canGroup = key === 'agg' && (!isBare || items.length > 1) && !aliases.includes(word.text);
        yield { owner, path: [key, index], word, message, fixes: canGroup ? [group] : [] };
      }
    }
  },
};

function looseColumns(expression: Expression): Name[] {
  const hides = (part: Expression): boolean =>
    part.kind === 'lambda' || (part.kind === 'call' && (isAggregate(part) || groupOf(part) === undefined));
  return [...partsOf(expression, hides)]
    .flatMap((part) => (part.kind === 'column' ? part.parts.slice(0, 1) : []))
    .filter(({ text }) => !NO_COLUMN.test(text.toLowerCase()));
}
