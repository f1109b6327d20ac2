import { asText } from '../../syntax/json';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';

export const brokenJob: Diagnostic<PipelineContext> = {
  code: 'broken-job',
  severity: 'error',
  help: 'A job step’s file has errors of its own, or reads a column that the project does not write.',
  *diagnose({ steps, project }) {
    for (const owner of steps) {
      const own = owner.job?.problems.filter(({ severity }) => severity === 'error') ?? [];
      const [first, ...more] = [...own, ...((owner.job && project?.errorsOfJob(asText(owner.values.job))) ?? [])];
      if (!first) continue;
      const where = [asText(owner.values.job), first.node].filter(Boolean).join(', node ');
      yield {
        owner,
        path: ['job'],
        message: `In ${where}: ${first.message}${more.length > 0 ? ` (and ${more.length} more)` : ''}`,
      };
    }
  },
};
