import type { JobFiles } from '../job/files';
import { parseJob } from '../job/job';
import { checkJob, type CheckOptions } from '../lint/check-job';
import type { Draft, DraftCheck } from '../protocol/language';
import { shownColumns } from '../service/job/canvas-answers';
import { readableFiles } from './readable-files';

/** Checks a text so that all of the result may go to a model. */
export async function checkDraft(
  { text, own, named }: Draft,
  files: JobFiles,
  { learned, folder }: CheckOptions = {},
): Promise<DraftCheck> {
  const { job } = parseJob(text);
  // A pivot, here or in an included file, makes columns of the data's values, and Spark's answer names them.
  const mayPivot = /pivot|"include"/i.test(text);
  const isSafe = (id: string): boolean =>
    !mayPivot || job.nodes.some((node) => node.id === id && node.type === 'source');
  const checked = await checkJob(text, readableFiles(files, job, parseJob(own).job, named), {
    folder,
    learned: new Map([...(learned ?? [])].filter(([id]) => isSafe(id))),
  });
  return { problems: checked.problems, ...shownColumns(checked) };
}
