import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

const CHECKS = ['rule', 'check', 'quality_gate', 'validate_schema', 'report', 'quarantine_valid', 'quarantine_invalid'];

export const noValidations: Diagnostic<JobContext> = {
  code: 'no-validations',
  severity: 'info',
  help: 'A finished job has no rule, check, quality gate or `validate_schema`, so it writes whatever it reads.',
  *diagnose(context) {
    if (!context.isWhole || context.written.destinations.length === 0 || context.active(...CHECKS).length > 0) return;
    yield { path: ['nodes'], message: 'Nothing checks this job’s data. Add a rule, such as Not null on its key.' };
  },
};
