import { isBlank } from '../../metamodel/shapes';
import { isPositional } from '../../catalog/transforms/union';
import type { ColumnSet } from '../../analysis/columns/model';
import { setValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic, Report } from '../framework/diagnostic';
import { atMost, listed, quoted } from '../../text/spelling';
import type { JobNode } from '../../model/job';
import { pathOfHandle } from '../../model/links';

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
      const { input, linked = [] } = context.columns.nodes.get(owner) ?? {};
      for (const [index, [handle, other]] of [...linked].filter(([name]) => name !== 'input').entries()) {
        const report = input?.complete && other.complete && differences(owner, input, other, index);
        if (!report) continue;
        const isSure = !input.stale && !other.stale && isBlank(owner.values.skip_if_false);
        yield { owner, path: pathOfHandle(handle), severity: isSure ? undefined : 'warning', ...report };
      }
    }
  },
};

/** `index` is the other input's place in `with`. */
function differences(
  owner: JobNode,
  input: ColumnSet,
  other: ColumnSet,
  index: number,
): Pick<Report, 'message' | 'fixes'> | undefined {
  if (isPositional(owner.values)) {
    const [first, second] = [input.columns.length, other.columns.length];
    return first === second
      ? undefined
      : { message: `The first input has ${first} columns and the second ${second}. Give them the same.` };
  }
  const gaps = [
    onlyIn('the first input', input, other),
    onlyIn(index === 0 ? 'the second input' : `input ${index + 2}`, other, input),
  ].filter(Boolean);
  const fix = setValue('Fill the missing columns with NULL', { owner, path: ['allow_missing_columns'] }, true);
  return gaps.length > 0
    ? { message: `${gaps.join(' ')} Give them the same columns, or allow missing ones.`, fixes: [fix] }
    : undefined;
}

function onlyIn(which: string, own: ColumnSet, other: ColumnSet): string {
  const shared = new Set(other.columns.map(({ name }) => name.toLowerCase()));
  const names = own.columns.filter(({ name }) => !shared.has(name.toLowerCase())).map(({ name }) => quoted(name));
  return names.length === 0 ? '' : `Only ${which} has ${listed(atMost(names, MAX_NAMED), 'and')}.`;
}
