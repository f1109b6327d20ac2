import { asText } from '../../syntax/json';
import { respell } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { didYouMean, quoted } from '../../text/spelling';

export const misspelledPath: Diagnostic<JobContext> = {
  code: 'misspelled-path',
  severity: 'warning',
  help: 'Nothing is at a source’s path on this machine, and a file or folder is one slip from it.',
  fixHelp: 'Changes it to that path.',
  *diagnose(context) {
    for (const owner of context.active('source')) {
      const meant = context.pathSuggestions.get(owner.id) ?? [];
      if (meant.length === 0) continue;
      yield {
        owner,
        path: ['path'],
        message: `There is nothing at ${quoted(asText(owner.values.path))}.${didYouMean(meant)}`,
        fixes: respell({ owner, path: ['path'] }, meant),
      };
    }
  },
};
