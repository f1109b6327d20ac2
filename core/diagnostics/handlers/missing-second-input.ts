import type { JobContext } from '../context/job-context';
import { connectFixes, linksOf } from '../context/links';
import type { Diagnostic } from '../framework/diagnostic';

export const missingSecondInput: Diagnostic<JobContext> = {
  code: 'missing-second-input',
  severity: 'error',
  help: 'A `join`, `union` or `concat` has no `with`.',
  fixHelp: 'Connects a node that feeds nothing yet.',
  *diagnose({ written }) {
    for (const link of linksOf(written)) {
      const { owner, handle } = link;
      if (handle !== 'with' || owner.with !== undefined) continue;
      const message = `This ${owner.type} needs a second input. Connect one, or name it in "with".`;
      yield { owner, path: ['with'], message, fixes: connectFixes(written, link) };
    }
  },
};
