import { expandRule } from '../../catalog/rules/rules';
import { isBlank } from '../../metamodel/shapes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const unmarkedRows: Diagnostic<JobContext> = {
  code: 'unmarked-rows',
  severity: 'error',
  help: 'A `sql` rule’s `failed_rows` does not stop the run, and the job writes its valid rows. A query’s rows cannot be traced back, so those that failed would be among them.',
  *diagnose(context) {
    const [valid] = context.active('quarantine_valid');
    if (!valid || context.job.onFailure === 'fail') return;
    for (const owner of context.active('rule')) {
      for (const { entry, values, path } of expandRule(owner.values)) {
        if (entry.rule !== 'sql' || isBlank(values.failed_rows)) continue;
        const message =
          `The rows that this finds would still be written to "${valid.id}". ` +
          'Write the check as an "expression" rule, which marks the rows that break it, or set "on_failure" to "fail".';
        yield { owner, path: [...path, 'failed_rows'], message };
      }
    }
  },
};
