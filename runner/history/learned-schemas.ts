/** The columns that Spark found at each node of a job, kept in `.jobgraph/schemas/` for completion and lint. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import type { LearnedSchemas } from '../../core/analysis/columns/model';
import { JOB_SUFFIX, type Job } from '../../core/model/job';
import { columnInfo, type ColumnInfo } from '../../core/run/events';
import { makeStateFolder, stateFolderOf, stateKeyOf, writeJsonAtomically } from './state-folder';

const SCHEMAS_FOLDER = 'schemas';

const stored = z.array(z.tuple([z.string(), z.object({ fingerprint: z.string(), columns: z.array(columnInfo) })]));

export async function readLearnedSchemas(jobFile: string): Promise<LearnedSchemas> {
  try {
    return new Map(stored.parse(JSON.parse(await readFile(cacheFileOf(jobFile), 'utf8'))));
  } catch {
    // It is only a cache.
    return new Map();
  }
}

/** `job` is the one that was sent to Spark. What was learned of its other nodes stays. */
export async function saveLearnedSchemas(jobFile: string, job: Job, found: Map<string, ColumnInfo[]>): Promise<void> {
  const before = await readLearnedSchemas(jobFile);
  const schemas = [...fingerprints(job)].flatMap(([node, fingerprint]) => {
    const columns = found.get(node);
    const schema = columns ? { fingerprint, columns } : before.get(node);
    return schema ? [[node, schema]] : [];
  });
  await makeStateFolder(stateFolderOf(path.dirname(jobFile)), SCHEMAS_FOLDER);
  await writeJsonAtomically(cacheFileOf(jobFile), schemas);
}

function cacheFileOf(jobFile: string): string {
  const name = `${path.basename(jobFile, JOB_SUFFIX)}-${stateKeyOf(jobFile)}.json`;
  return path.join(stateFolderOf(path.dirname(jobFile)), SCHEMAS_FOLDER, name);
}
