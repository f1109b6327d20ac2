import { quoted } from '../../text/spelling';
import { batchAt } from '../context/increments';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { removeNode } from '../framework/fixes';

export const incrementLimited: Diagnostic<JobContext> = {
  code: 'increment-limited',
  severity: 'warning',
  help: 'A `limit` follows an incremental source. The whole batch counts as loaded, so no later run brings the rows beyond the limit.',
  fixHelp: 'Removes the limit.',
  *diagnose(context) {
    for (const owner of context.active('limit')) {
      const source = batchAt(context.graph, owner);
      if (!source || !context.live.includes(owner)) continue;
      const message = `All the new rows of ${quoted(source.id)} count as loaded, so those beyond this limit would never be written. Remove it.`;
      yield { owner, path: ['type'], message, fixes: owner.includedBy ? [] : [removeNode(owner)] };
    }
  },
};
