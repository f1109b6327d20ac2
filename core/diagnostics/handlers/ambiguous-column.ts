import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import type { Rule } from '../framework/diagnostic';

export const ambiguousColumn: Rule<JobContext> = {
  code: 'ambiguous-column',
  severity: 'error',
  help: 'Two columns have this name, as after a join on a condition. Run Anyway overrides it.',
  fixHelp: 'Says which one, with `l.` or `r.`.',
  isLocal: true,
  check: (context) => reportsOf('ambiguous-column', context),
};
