import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const schemaMismatch: Diagnostic<JobContext> = {
  code: 'schema-mismatch',
  severity: 'warning',
  help: 'A source’s `schema` declares a column that its local files lack, or a plain type for one that is nested there. It is an error where the project writes that table, and is sure to leave the column out.',
  fixHelp: 'Changes it to the nearest column that is not declared.',
  isLocal: true,
  diagnose: (context) => reportsOf('schema-mismatch', context),
};
