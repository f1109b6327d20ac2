import { loadSourceColumns, type SourceCache } from '../analysis/sources/source-columns';
import { Graph } from '../model/graph';
import type { JobFiles } from '../model/files';
import { parseJob, type JobNode } from '../model/job';
import { lintJob, type LintOptions } from '../diagnostics/lint-job';
import type { Draft, DraftLint } from '../protocol/language';
import { shownColumns } from '../service/job/canvas-answers';
import { doubtfulHeaders } from './doubtful-headers';
import { readableFiles } from './readable-files';

/** Lints a text so that all of the result may go to a model. */
export async function lintDraft(
  { text, own, named }: Draft,
  files: JobFiles,
  { learned, folder }: LintOptions = {},
): Promise<DraftLint> {
  const { job } = parseJob(text);
  // A pivot, here, in an included file or in Python, makes columns of the data's values, and Spark's answer names them.
  const mayPivot = /pivot|"include"|"python"/i.test(text);
  const ownJob = parseJob(own).job;
  const readable = readableFiles(files, job, ownJob, named);
  const sourceCache: SourceCache = new Map();
  const doubtful = doubtfulHeaders(job, ownJob, await loadSourceColumns(job, readable, sourceCache), learned);
  const graph = new Graph(job.nodes);
  const isSafe = (node: JobNode | undefined): boolean =>
    node !== undefined &&
    (!mayPivot || node.type === 'source') &&
    !graph.upstreamOf([node]).some((input) => doubtful.includes(input));
  const linted = await lintJob(text, readable, {
    folder,
    sourceCache,
    unread: doubtful.map(({ id }) => id),
    learned: new Map([...(learned ?? [])].filter(([id]) => isSafe(graph.node(id)))),
  });
  // Python, and an include that the model chose, were not read, which is no fault of the job's.
  const wasRead = (id: string | undefined): boolean => {
    const path = job.nodes.find((node) => node.id === id)?.values.path;
    return ownJob.nodes.some(({ type, values }) => type === 'include' && values.path === path);
  };
  const problems = linted.problems.filter(
    ({ code, node }) => code !== 'missing-python' && (code !== 'invalid-include' || wasRead(node)),
  );
  return { problems, ...shownColumns(linted) };
}
