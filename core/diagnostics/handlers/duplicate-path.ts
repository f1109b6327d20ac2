import { modeOf } from '../../catalog/io/destination';
import type { JobContext } from '../context/job-context';
import { locationOf } from '../../analysis/locations';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';

export const duplicatePath: Diagnostic<JobContext> = {
  code: 'duplicate-path',
  severity: 'warning',
  help: 'Two destinations write to the same place. They commit in the order of the file, so a later overwrite replaces the earlier rows.',
  *diagnose({ writers, folder }) {
    const firstAt = new Map<string, string>();
    for (const { owner, path, values } of writers) {
      const location = locationOf(values, folder)?.join('/');
      if (location === undefined) continue;
      const first = firstAt.get(location);
      if (first === undefined) {
        firstAt.set(location, owner.id);
      } else {
        const effect = modeOf(values) === 'overwrite' ? ', and this one may replace its rows' : '';
        yield { owner, path: [...path, 'path'], message: `${quoted(first)} writes here too${effect}.` };
      }
    }
  },
};
