import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const sqlSyntax: Diagnostic<JobContext> = {
  code: 'sql-syntax',
  severity: 'error',
  help: 'Spark’s parser would refuse this SQL. Since Spark has the last word, Run Anyway (`--force`) overrides it.',
  fixHelp: 'Puts backticks around the names of columns that need them.',
  isLocal: true,
  diagnose: (context) => reportsOf('sql-syntax', context),
};
