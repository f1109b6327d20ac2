import { isBlank } from '../../metamodel/shapes';
import { isPositional } from '../../catalog/transforms/union';
import type { ColumnSet } from '../../analysis/columns/model';
import { setValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { listed, quoted } from '../../text/spelling';

const MAX_NAMED = 5;

export const differentColumns: Diagnostic<JobContext> = {
  code: 'different-columns',
  severity: 'error',
  help: 'The inputs of a `union` or `concat` have different columns, so the run would fail. It is a warning where they come from a file or from an earlier run, or where the step may be skipped.',
  fixHelp: 'Sets `allow_missing_columns`.',
  *diagnose(context) {
    for (const owner of context
      .active('union', 'concat')
      .filter(({ values }) => values.allow_missing_columns !== true)) {
      const { input, second } = context.columns.nodes.get(owner) ?? {};
      if (!input?.complete || !second?.complete) continue;
      const isSure = !input.stale && !second.stale && isBlank(owner.values.skip_if_false);
      const place = { owner, path: ['with'], severity: isSure ? undefined : ('warning' as const) };
      if (isPositional(owner.values)) {
        const [first, other] = [input.columns.length, second.columns.length];
        if (first !== other)
          yield {
            ...place,
            message: `The first input has ${first} columns and the second ${other}. Give them the same.`,
          };
        continue;
      }
      const gaps = [onlyIn('first', input, second), onlyIn('second', second, input)].filter(Boolean);
      const fix = setValue('Fill the missing columns with NULL', { owner, path: ['allow_missing_columns'] }, true);
      if (gaps.length > 0)
        yield {
          ...place,
          message: `${gaps.join(' ')} Give them the same columns, or allow missing ones.`,
          fixes: [fix],
        };
    }
  },
};

function onlyIn(which: string, own: ColumnSet, other: ColumnSet): string {
  const shared = new Set(other.columns.map(({ name }) => name.toLowerCase()));
  const names = own.columns.filter(({ name }) => !shared.has(name.toLowerCase())).map(({ name }) => quoted(name));
  const shown = names.length > MAX_NAMED ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names;
  return names.length === 0 ? '' : `Only the ${which} input has ${listed(shown, 'and')}.`;
}
