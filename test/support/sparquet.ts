import { lintJob } from '../../core/diagnostics/lint-job';
import type { Exported } from '../../core/sparquet/export';
import { exportRunnable } from '../../core/sparquet/runnable/export-runnable';
import { diskFiles } from '../../runner/system/disk-files';

/** As `compile --to sparquet` gives it, for a job that lies in `folder`. */
export async function exportedFrom(folder: string, job: object): Promise<Exported> {
  const linted = await lintJob(JSON.stringify({ version: 1, name: 'job', ...job }), diskFiles(folder), { folder });
  const errors = linted.problems.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new Error(`The job has errors: ${errors.map(({ message }) => message).join(' ')}`);
  return exportRunnable(linted);
}
