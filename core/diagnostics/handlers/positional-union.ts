import { isPositional } from '../../catalog/transforms/union';
import { removeValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const positionalUnion: Diagnostic<JobContext> = {
  code: 'positional-union',
  severity: 'warning',
  help: 'A `union` by position puts values in the wrong columns, without failing, when one input changes its order.',
  fixHelp: 'Matches by name.',
  isLocal: true,
  *diagnose(context) {
    for (const owner of context.active('union').filter(({ values }) => isPositional(values))) {
      const place = { owner, path: ['by'] };
      const message = 'This union pairs columns by position, so a change in their order would mix up values unnoticed.';
      yield { ...place, message, fixes: [removeValue('Match columns by name', place)] };
    }
  },
};
