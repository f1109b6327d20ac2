import { removeValue } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { quoted } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';
import { layerRank } from '../model/order';

export const stepCycle: Diagnostic<PipelineContext> = {
  code: 'cycle',
  severity: 'error',
  help: 'Steps wait for each other through `after`, or a step waits for one in a later layer.',
  fixHelp: 'Removes the wait for a later layer.',
  *diagnose({ steps, cyclic }) {
    for (const owner of cyclic) {
      yield {
        owner,
        path: ['after'],
        message: `${quoted(owner.id)} waits for a step that waits for it. Remove one of them from "after".`,
      };
    }
    for (const owner of steps) {
      const later = steps.find((step) => owner.after.includes(step.id) && layerRank(step) > layerRank(owner));
      if (!later) continue;
      const message = `${quoted(later.id)} is in ${later.layer}, which runs after ${owner.layer}. Move one of the two steps, or remove this.`;
      const place = { owner, path: ['after', owner.after.indexOf(later.id)] };
      yield { ...place, message, fixes: [removeValue(`Remove ${quoted(later.id)}`, place)] };
    }
  },
};
