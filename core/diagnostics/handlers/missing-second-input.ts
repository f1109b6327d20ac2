import type { JobContext } from '../context/job-context';
import { connectFixes, linksOf } from '../context/links';
import type { Diagnostic } from '../framework/diagnostic';
import { nameOfHandle } from '../../model/links';
import { removeValue } from '../framework/fixes';

export const missingSecondInput: Diagnostic<JobContext> = {
  code: 'missing-second-input',
  severity: 'error',
  help: 'A `join`, `union` or `concat` has no `with`, a `references` rule no `in`, or a named input no link.',
  fixHelp: 'Connects a node that feeds nothing yet.',
  *diagnose({ written }) {
    for (const link of linksOf(written)) {
      const { owner, handle, path, text } = link;
      if (handle === 'input' || text !== undefined) continue;
      const fixes = connectFixes(written, link);
      if (handle === 'with') {
        yield {
          owner,
          path,
          message: `This ${owner.type} needs a second input. Connect one, or name it in "with".`,
          fixes,
        };
      } else if (path[0] === 'inputs' || path[0] === 'with') {
        const message = `The input "${nameOfHandle(handle) ?? handle}" has no link. Connect a node to it, or remove it.`;
        yield { owner, path, message, fixes: [...fixes, removeValue('Remove the input', { owner, path })] };
      } else {
        yield {
          owner,
          path,
          message: 'This rule needs the rows that hold the known keys. Connect them, or name them in "in".',
          fixes,
        };
      }
    }
  },
};
