import type { Rule } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';
import { scheduleFault } from '../model/schedule';

export const invalidSchedule: Rule<PipelineContext> = {
  code: 'invalid-schedule',
  severity: 'error',
  help: 'The cron expression is wrong or never comes due, or the time zone does not exist.',
  *check({ json: { pipeline } }) {
    const fault = pipeline.schedule && scheduleFault(pipeline.schedule);
    if (fault) yield { path: ['schedule', fault.field], message: fault.message };
  },
};
