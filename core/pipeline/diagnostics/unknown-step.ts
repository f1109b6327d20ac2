import { removeValue, respell } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { didYouMean, closestMatches, quoted } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';

export const unknownStep: Diagnostic<PipelineContext> = {
  code: 'unknown-step',
  severity: 'error',
  help: '`after` names a step that does not exist.',
  fixHelp: 'Changes it to the nearest id, or removes it.',
  *diagnose({ steps }) {
    const ids = steps.map(({ id }) => id);
    for (const owner of steps) {
      for (const [index, id] of owner.after.entries()) {
        if (ids.includes(id)) continue;
        const place = { owner, path: ['after', index] };
        const meant = closestMatches(id, ids);
        const fixes = [...respell(place, meant), removeValue(`Remove ${quoted(id)}`, place)];
        yield {
          ...place,
          message: `There is no step ${quoted(id)}.${didYouMean(meant, 'Remove it from "after".')}`,
          fixes,
        };
      }
    }
  },
};
