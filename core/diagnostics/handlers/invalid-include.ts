import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const invalidInclude: Diagnostic<JobContext> = {
  code: 'invalid-include',
  severity: 'error',
  help: 'An included file is missing, is not JSON, or holds something other than steps. Problems in its steps have their own codes, and are shown on the `include` too.',
  isLocal: true,
  *diagnose({ includeFaults }) {
    for (const { node, message } of includeFaults) yield { owner: node, path: ['path'], message };
  },
};
