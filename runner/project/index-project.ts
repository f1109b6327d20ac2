/** The index of a project as it is on the disk. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SourceCache } from '../../core/analysis/sources/source-columns';
import { CONFIG_FILE } from '../../core/clusters/config';
import type { JobFiles } from '../../core/model/files';
import { JOB_SUFFIX } from '../../core/model/job';
import { PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import { ProjectIndex } from '../../core/project/project-index';
import { loadProjectFile, type ProjectFile } from '../../core/project/units';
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
    if (text === undefined) continue;
    const loaded = await loadWithLearned(file, text, diskFiles(path.dirname(file)));
    index.set(file, loaded);
    for (const job of jobsOfPipeline(file, loaded)) files.add(job);
  }
  return index.settled();
}

export async function loadWithLearned(
  file: string,
  text: string,
  files: JobFiles,
  sourceCache?: SourceCache,
): Promise<ProjectFile> {
  return loadProjectFile(file, text, files, { sourceCache, learned: await readLearnedSchemas(file) });
}

export function jobsOfPipeline(file: string, { jobSteps }: ProjectFile): string[] {
  return jobSteps.map((step) => path.resolve(path.dirname(file), step.path));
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
