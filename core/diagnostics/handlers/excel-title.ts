import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

export const excelTitle: Diagnostic<JobContext> = {
  code: 'excel-title',
  severity: 'warning',
  help: 'An Excel source’s sheet has a title above its header, which a run refuses.',
  fixHelp: 'Sets the option `headerRow`.',
  *diagnose(context) {
    for (const owner of context.active('source')) {
      const row = context.sources.get(owner.id)?.headerRow;
      if (row === undefined) continue;
      yield {
        owner,
        path: ['path'],
        message: `This sheet seems to start with a title. If row ${row} is its header, set the option headerRow to ${row}.`,
        fixes: [setValue(`Start at row ${row}`, { owner, path: ['options', 'headerRow'] }, row)],
      };
    }
  },
};
