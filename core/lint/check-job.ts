import { analyseColumns } from '../columns/analyse';
import type { ColumnAnalysis, LearnedSchemas } from '../columns/model';
import { loadSourceColumns, type SourceCache } from '../columns/source-columns';
import type { JobFiles } from '../job/files';
import { parseJob, type Job, type JobDocument } from '../job/job';
import type { Problem } from './problem';

export interface CheckOptions {
  learned?: LearnedSchemas;
  /** Kept between checks of one job, so that only data files that changed are read again. */
  sourceCache?: SourceCache;
  /** The job's folder, which lets a relative path be compared with an absolute one. */
  folder?: string;
}

export interface CheckedJob {
  document: JobDocument;
  /** The document's job with its includes expanded. Where no problem blocks it, it is ready for the compiler. */
  job: Job;
  columns: ColumnAnalysis;
  /** In the order of the text. */
  problems: Problem[];
}

/** Checks any text, however broken. */
export async function checkJob(text: string, files: JobFiles, options: CheckOptions = {}): Promise<CheckedJob> {
  const parsed = parseJob(text);
  const { job } = parsed;
  const columns = analyseColumns(job, await loadSourceColumns(job, files, options.sourceCache), options.learned);
  const problems = parsed.syntaxErrors.map(({ message, ...span }): Problem => ({
    code: 'syntax',
    severity: 'error',
    message,
    span,
    path: [],
    fixes: [],
  }));
  return { document: parsed, job, columns, problems };
}
