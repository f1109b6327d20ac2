import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const unknownFunction: Diagnostic<JobContext> = {
  code: 'unknown-function',
  severity: 'warning',
  help: 'Spark has no built-in function of this name. It may still be one that your cluster defines.',
  fixHelp: 'Changes it to the nearest function.',
  isLocal: true,
  diagnose: (context) => reportsOf('unknown-function', context),
};
