import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { unfinishedRun } from '../../core/pipeline/retry/unfinished-run';
import type { RunRecord } from '../../core/run/record';
import { runsOf } from './history';

/** The run that whoever opens a file must know of before they run it again. */
export async function findUnfinishedRun(file: string): Promise<RunRecord | undefined> {
  const runs = await runsOf(file);
  if (!isPipelineFile(file)) {
    const last = runs.find(({ kind }) => kind === 'run');
    return last && ['running', 'interrupted', 'unknown'].includes(last.status) ? last : undefined;
  }
  const { id, journal } = unfinishedRun(runs) ?? {};
  const record = runs.find((run) => run.id === id);
  return record && { ...record, journal };
}
