import { removeValue, respell } from '../../diagnostics/framework/fixes';
import type { Rule } from '../../diagnostics/framework/diagnostic';
import { didYouMean, likelyMeant, quoted } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';

export const unknownStep: Rule<PipelineContext> = {
  code: 'unknown-step',
  severity: 'error',
  help: '`after` names a step that does not exist.',
  fixHelp: 'Changes it to the nearest id, or removes it.',
  *check({ steps }) {
    const ids = steps.map(({ id }) => id);
    for (const owner of steps) {
      for (const [index, id] of owner.after.entries()) {
        if (ids.includes(id)) continue;
        const place = { owner, path: ['after', index] };
        const meant = likelyMeant(id, ids);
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
