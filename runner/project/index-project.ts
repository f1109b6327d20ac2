/** The index of a project as it is on the disk. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE } from '../../core/clusters/config';
import { lintJob } from '../../core/diagnostics/lint-job';
import { JOB_SUFFIX } from '../../core/model/job';
import { lintPipeline, type LintedPipeline } from '../../core/pipeline/lint-pipeline';
import { isPipelineFile, PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import { ProjectIndex } from '../../core/project/project-index';
import { jobFile, pipelineFile } from '../../core/project/units';
import { asText } from '../../core/syntax/json';
import { readLearnedSchemas } from '../history/learned-schemas';
import { pipelinesNear } from '../jobs/job-warehouse';
import { diskFiles } from '../system/disk-files';
import { findFiles, foldersUpFrom } from '../system/find-files';
import { readDocumentText } from '../system/read-text';

export const DOCUMENT_SUFFIXES = [JOB_SUFFIX, PIPELINE_SUFFIX];

/** Someone may open their whole home folder. */
export const MAX_FOLDERS_SEARCHED = 20_000;
const FOLDERS_ABOVE = 2;

/** Indexes these jobs and pipelines, and all the others of their projects. */
export async function indexProject(given: readonly string[]): Promise<ProjectIndex> {
  const files = new Set(given.map((file) => path.resolve(file)));
  const roots = new Map([...files].map((file) => [projectFolderOf(path.dirname(file)), file]));
  for (const [root, file] of roots) {
    const found = await findFiles(root, DOCUMENT_SUFFIXES, MAX_FOLDERS_SEARCHED);
    for (const other of [...found, ...(await pipelinesNear(file))]) files.add(other);
  }
  const index = new ProjectIndex();
  // The set grows while it is walked.
  for (const file of files) {
    const text = await readDocumentText(file).catch(() => undefined);
    const folder = path.dirname(file);
    if (text === undefined) continue;
    if (isPipelineFile(file)) {
      const pipeline = await lintPipeline(text, diskFiles(folder));
      index.set(file, pipelineFile(file, pipeline));
      for (const job of jobsOfPipeline(file, pipeline)) files.add(job);
    } else {
      const learned = await readLearnedSchemas(file);
      index.set(file, jobFile(file, await lintJob(text, diskFiles(folder), { folder, learned })));
    }
  }
  return index.settled();
}

export function jobsOfPipeline(file: string, { steps }: LintedPipeline): string[] {
  return steps.flatMap(({ job, values }) => (job ? [path.resolve(path.dirname(file), asText(values.job))] : []));
}

/** The nearest with a `jobgraph.json` or `.git`; or else the current folder, if that is just above. */
function projectFolderOf(start: string): string {
  const above = foldersUpFrom(start).slice(0, -1);
  return (
    above.find((folder) => [CONFIG_FILE, '.git'].some((name) => existsSync(path.join(folder, name)))) ??
    above.slice(0, 1 + FOLDERS_ABOVE).find((folder) => folder === process.cwd()) ??
    start
  );
}
