import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';
import { scheduleFault } from '../model/schedule';

export const invalidSchedule: Diagnostic<PipelineContext> = {
  code: 'invalid-schedule',
  severity: 'error',
  help: 'The cron expression is wrong or never comes due, or the time zone does not exist.',
  *diagnose({ json: { pipeline } }) {
    const fault = pipeline.schedule && scheduleFault(pipeline.schedule);
    if (fault) yield { path: ['schedule', fault.field], message: fault.message };
  },
};
