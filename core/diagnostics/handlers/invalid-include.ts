import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const invalidInclude: Diagnostic<JobContext> = {
  code: 'invalid-include',
  severity: 'error',
  help: 'An included file is missing, is not JSON, holds something other than steps or includes itself, or does not fit the include’s `params` and `inputs`. Problems in its steps have their own codes, and are shown on the `include` too.',
  isLocal: true,
  *diagnose({ includeFaults }) {
    for (const { node, message } of includeFaults) yield { owner: node, path: ['path'], message };
  },
};
