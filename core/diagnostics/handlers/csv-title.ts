import { setValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const csvTitle: Diagnostic<JobContext> = {
  code: 'csv-title',
  severity: 'warning',
  help: 'A CSV source’s file has a title above its header, which a run refuses.',
  fixHelp: 'Sets `skip_rows` to leave it out.',
  *diagnose(context) {
    for (const owner of context.active('source')) {
      const lines = context.sources.get(owner.id)?.linesAboveHeader;
      if (lines === undefined) continue;
      yield {
        owner,
        path: ['path'],
        message: `This file seems to start with a title. If line ${lines + 1} is its header, set "skip_rows" to ${lines}.`,
        fixes: [setValue(`Start at line ${lines + 1}`, { owner, path: ['skip_rows'] }, lines)],
      };
    }
  },
};
