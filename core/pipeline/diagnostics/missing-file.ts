import { asText } from '../../syntax/json';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';

export const missingFile: Diagnostic<PipelineContext> = {
  code: 'missing-file',
  severity: 'error',
  help: 'A job step’s file does not exist.',
  *diagnose({ steps }) {
    for (const owner of steps.filter(({ type, job }) => type === 'job' && !job)) {
      yield {
        owner,
        path: ['job'],
        message: `There is no file ${asText(owner.values.job)}. The path starts at the pipeline file’s folder.`,
      };
    }
  },
};
