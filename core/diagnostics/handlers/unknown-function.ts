import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import type { Rule } from '../framework/diagnostic';

export const unknownFunction: Rule<JobContext> = {
  code: 'unknown-function',
  severity: 'warning',
  help: 'Spark has no built-in function of this name. It may still be one that your cluster defines.',
  fixHelp: 'Changes it to the nearest function.',
  isLocal: true,
  check: (context) => reportsOf('unknown-function', context),
};
