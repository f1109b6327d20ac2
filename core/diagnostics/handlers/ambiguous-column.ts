import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const ambiguousColumn: Diagnostic<JobContext> = {
  code: 'ambiguous-column',
  severity: 'error',
  help: 'Two columns have this name, as after a join on a condition. Run Anyway overrides it.',
  fixHelp: 'Says which one, with `l.` or `r.`.',
  isLocal: true,
  diagnose: (context) => reportsOf('ambiguous-column', context),
};
