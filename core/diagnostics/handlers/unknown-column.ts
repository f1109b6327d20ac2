import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const unknownColumn: Diagnostic<JobContext> = {
  code: 'unknown-column',
  severity: 'error',
  help: 'The node’s input has no such column. It is reported only where all the columns are known, and is a warning where they come from a file or from an earlier run, or where the field ignores unknown names, as `drop` does. Run Anyway overrides it.',
  fixHelp: 'Changes it to the nearest column.',
  isLocal: true,
  diagnose: (context) => reportsOf('unknown-column', context),
};
