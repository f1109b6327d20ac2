import { entryOf } from '../../catalog/catalog';
import { removeNode } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';

export const duplicateQualityDestination: Diagnostic<JobContext> = {
  code: 'duplicate-quality-destination',
  severity: 'error',
  help: 'A job has at most one `report`, one `quarantine_valid` and one `quarantine_invalid`.',
  fixHelp: 'Removes the later one.',
  *diagnose({ written }) {
    const firstOfType = new Map<string, string>();
    for (const owner of written.nodes.filter(({ type }) => entryOf(type)?.section === 'quality')) {
      const first = firstOfType.get(owner.type);
      if (first === undefined) firstOfType.set(owner.type, owner.id);
      else
        yield {
          owner,
          path: ['type'],
          message: `A job has one ${owner.type}, and ${quoted(first)} is it.`,
          fixes: [removeNode(owner)],
        };
    }
  },
};
