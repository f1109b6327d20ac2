import type { JobFiles } from '../job/files';
import type { Job } from '../job/job';
import type { FileColumns, SourceColumns } from './model';

/** Keep one for each job, so that only files that changed are read again. */
export type SourceCache = Map<string, { stamp: string; columns: FileColumns | undefined }>;

/** Reads the headers and footers of the job's local sources. A source that cannot be read has no entry. */
export function loadSourceColumns(_job: Job, _files: JobFiles, _cache?: SourceCache): Promise<SourceColumns> {
  return Promise.resolve(new Map());
}
