/** A job as a commit has it, and as it is now. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { loadVersion, type JobVersion } from '../../core/diff/job-version';
import type { JobFiles } from '../../core/model/files';
import { JOB_VERSION, MAX_NODES } from '../../core/model/job';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { PlainError } from '../../core/run/failure';
import { asObject } from '../../core/syntax/json';
import { lineAt } from '../../core/syntax/json-document';
import { readJobFile } from '../jobs/prepare';
import { diskFiles } from '../system/disk-files';
import { Revision } from './git';

const NO_JOB = JSON.stringify({ version: JOB_VERSION, nodes: [] });

export interface Versions {
  commit: string;
  missing: 'before' | 'after' | null;
  before: JobVersion;
  after: JobVersion;
  /** The old version's folder: its code as the commit has it, and all else, its data above all, as it is now. */
  filesBefore: JobFiles;
}

export async function loadVersions(file: string, text: string | undefined, ref: string): Promise<Versions> {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  if (isPipelineFile(file)) throw new PlainError('config', `${name} is a pipeline. Compare the jobs of its steps.`);
  const revision = await Revision.of(file, ref);
  const committed = await revision.read(file);
  const isDeleted = committed !== undefined && text === undefined && !existsSync(file);

  const disk = diskFiles(folder);
  const code = new Set<string>();
  const isCode = (name: string): Promise<boolean> => (code.add(name), revision.covers(path.resolve(folder, name)));
  const before = await loadVersion(
    committed ? new TextDecoder().decode(committed) : NO_JOB,
    overlay(folder, revision, isCode),
  );
  const after = await loadVersion(isDeleted ? NO_JOB : (text ?? (await readJobFile(file))), disk);
  refuseUnreadable(after, name);
  refuseUnreadable(before, `At ${ref}, ${name}`);
  const filesBefore = overlay(folder, revision, async (name) => code.has(name) && isCode(name));
  const missing = isDeleted ? 'after' : committed ? null : 'before';
  return { commit: revision.commit, missing, before, after, filesBefore };
}

function overlay(folder: string, revision: Revision, isCommitted: (name: string) => Promise<boolean>): JobFiles {
  const disk = diskFiles(folder);
  const contentOf = (name: string): Promise<Buffer | undefined> => revision.read(path.resolve(folder, name));
  return {
    list: disk.list,
    async stat(name) {
      if (!(await isCommitted(name))) return disk.stat(name);
      const content = await contentOf(name);
      return content && { size: content.length, isFolder: false, modified: 0 };
    },
    async read(name, start, end) {
      if (!(await isCommitted(name))) return disk.read(name, start, end);
      return (await contentOf(name))?.subarray(start, end) ?? new Uint8Array();
    },
  };
}

/** What is read of such a text is not all of it, so a diff would miss changes, or invent them. */
function refuseUnreadable({ text, value, syntaxErrors: [broken], tooNew, job }: JobVersion, subject: string): void {
  const seen = new Set<string>();
  const unnamed = job.nodes.find(({ id }) => id === '' || seen.size === seen.add(id).size);
  const fault =
    (broken && `is broken at line ${lineAt(text, broken.offset)}: ${broken.message}`) ||
    (tooNew && 'was written by a newer Jobgraph. Update Jobgraph.') ||
    (!Array.isArray(asObject(value).nodes) && 'is not a job. Name a *.job.json file.') ||
    (job.nodes.length > MAX_NODES && `has more than ${MAX_NODES.toLocaleString('en')} nodes. Split the job.`) ||
    (unnamed && `needs an id of its own for node ${unnamed.index + 1}, since nodes pair by their ids.`);
  if (fault) throw new PlainError('config', `${subject} ${fault}`);
}
