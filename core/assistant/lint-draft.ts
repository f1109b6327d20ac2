import type { JobFiles } from '../model/files';
import { parseJob } from '../model/job';
import { lintJob, type LintOptions } from '../diagnostics/lint-job';
import type { Draft, DraftLint } from '../protocol/language';
import { shownColumns } from '../service/job/canvas-answers';
import { readableFiles } from './readable-files';

/** Lints a text so that all of the result may go to a model. */
export async function lintDraft(
  { text, own, named }: Draft,
  files: JobFiles,
  { learned, folder }: LintOptions = {},
): Promise<DraftLint> {
  const { job } = parseJob(text);
  // A pivot, here or in an included file, makes columns of the data's values, and Spark's answer names them.
  const mayPivot = /pivot|"include"/i.test(text);
  const isSafe = (id: string): boolean =>
    !mayPivot || job.nodes.some((node) => node.id === id && node.type === 'source');
  const ownJob = parseJob(own).job;
  const linted = await lintJob(text, readableFiles(files, job, ownJob, named), {
    folder,
    learned: new Map([...(learned ?? [])].filter(([id]) => isSafe(id))),
  });
  // An include that the model chose was not read, which is no fault of the job's.
  const wasRead = (id: string | undefined): boolean => {
    const path = job.nodes.find((node) => node.id === id)?.values.path;
    return ownJob.nodes.some(({ type, values }) => type === 'include' && values.path === path);
  };
  const problems = linted.problems.filter(({ code, node }) => code !== 'invalid-include' || wasRead(node));
  return { problems, ...shownColumns(linted) };
}
