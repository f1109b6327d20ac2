import type { JobFiles } from '../model/files';
import { parseJob } from '../model/job';
import { checkJob, type CheckOptions } from '../diagnostics/lint-job';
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
  const ownJob = parseJob(own).job;
  const checked = await checkJob(text, readableFiles(files, job, ownJob, named), {
    folder,
    learned: new Map([...(learned ?? [])].filter(([id]) => isSafe(id))),
  });
  // An include that the model chose was not read, which is no fault of the job's.
  const wasRead = (id: string | undefined): boolean => {
    const path = job.nodes.find((node) => node.id === id)?.values.path;
    return ownJob.nodes.some(({ type, values }) => type === 'include' && values.path === path);
  };
  const problems = checked.problems.filter(({ code, node }) => code !== 'invalid-include' || wasRead(node));
  return { problems, ...shownColumns(checked) };
}
