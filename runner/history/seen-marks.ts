/** The marks last reported of each job, kept in `.jobgraph/marks/` for the canvas. No load ever reads them. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { markFingerprint, seenMark, type SeenMark } from '../../core/analysis/sources/seen-marks';
import type { Job } from '../../core/model/job';
import type { Mark } from '../../core/run/load-state';
import { MARKS_FOLDER } from '../../core/run/record';
import { makeStateFolder, stateFolderOf, stateKeyOf, writeJsonAtomically } from './state-folder';

const cacheFileOf = (jobFile: string): string =>
  path.join(stateFolderOf(path.dirname(jobFile)), MARKS_FOLDER, `${stateKeyOf(jobFile)}.json`);

export function readSeenMarks(jobFile: string): Promise<SeenMark[]> {
  return readFile(cacheFileOf(jobFile), 'utf8')
    .then((text) => z.array(seenMark).parse(JSON.parse(text)))
    .catch(() => []);
}

/** It never rejects: a project that is read only can still be previewed. */
export async function saveSeenMarks(jobFile: string, job: Job, cluster: string, marks: readonly Mark[]): Promise<void> {
  if (marks.length === 0) return;
  const before = await readSeenMarks(jobFile);
  const since = new Date().toISOString();
  const changed = marks
    .map((mark) => ({ mark, cluster, fingerprint: markFingerprint(job, mark), since }))
    .filter((seen) => !before.some((old) => isDeepStrictEqual({ ...old, since }, seen)));
  if (changed.length === 0) return;
  const keyOf = ({ mark, cluster }: SeenMark): string => JSON.stringify([cluster, mark.node, mark.destination]);
  const all = new Map([...before, ...changed].map((seen) => [keyOf(seen), seen]));
  await makeStateFolder(stateFolderOf(path.dirname(jobFile)), MARKS_FOLDER)
    .then(() => writeJsonAtomically(cacheFileOf(jobFile), [...all.values()]))
    .catch(() => undefined);
}
