/** Past runs: `.jobgraph/runs/ID.json` and `ID.log`. */
import { readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { runRecord, type RunRecord } from '../../core/run/record';
import type { RunResult } from '../../core/run/result';
import {
  makeStateFolder,
  stateFolderOf,
  stateFoldersAbove,
  stateFoldersUnder,
  writeJsonAtomically,
} from './state-folder';

export const RUNS_FOLDER = 'runs';
export const KEPT_RUNS = 500;
export const KEPT_DAYS = 90;
export const HEARTBEAT_MS = 15_000;

const RUN_ID = /^\d{8}-\d{9}-[0-9a-f]{4}/;

/** Its `file` is relative to the project, which may be moved. */
const storedRun = runRecord
  .omit({ stateFolder: true })
  .extend({ owner: z.object({ host: z.string(), pid: z.number() }) });

type StoredRun = z.infer<typeof storedRun>;

export interface RunFilter {
  /** Only the runs of this job or pipeline. */
  file?: string;
  /** Only those whose id starts with this. */
  id?: string;
  limit?: number;
}

/** The runs of the project that a folder is in, and of the projects inside it. The newest come first. */
export async function listRuns(
  folder: string,
  { file, id = '', limit = Infinity }: RunFilter = {},
): Promise<RunRecord[]> {
  // A project that was made inside another has its older runs there.
  const [own, outer] = [await stateFoldersUnder(folder), stateFoldersAbove(folder)];
  const isOfProject = ({ stateFolder, file }: RunRecord): boolean =>
    !outer.includes(stateFolder) || isWithin(path.dirname(stateFolderOf(folder)), file);
  const lists = await Promise.all([...own, ...outer].map(recordFilesIn));
  const files = lists.flat().sort((a, b) => path.basename(b).localeCompare(path.basename(a)));
  const records: RunRecord[] = [];
  for (const name of files.filter((name) => path.basename(name).startsWith(id))) {
    if (records.length >= limit) break;
    const record = await readRecord(name);
    if (record && isOfProject(record) && (file === undefined || record.file === path.resolve(file)))
      records.push(record);
  }
  return records;
}

export const runsOf = (file: string): Promise<RunRecord[]> => listRuns(path.dirname(file), { file });

/** Gives the past runs of a file that was renamed or moved, or of the files in such a folder, to its new path. */
export async function moveRuns(from: string, to: string): Promise<void> {
  for (const record of await listRuns(path.dirname(from))) {
    if (!isWithin(from, record.file) || record.status === 'running') continue;
    const file = path.join(to, path.relative(from, record.file));
    const moved = { ...record, file, stateFolder: stateFolderOf(path.dirname(file)) };
    await makeStateFolder(moved.stateFolder, RUNS_FOLDER);
    await writeRecord(moved);
    if (moved.stateFolder === record.stateFolder) continue;
    await rename(logFileOf(record), logFileOf(moved)).catch(() => undefined);
    await rm(fileOf(record, 'json'));
  }
}

export function writeRecord(run: RunRecord): Promise<void> {
  const { stateFolder, ...record } = run;
  const file = path.relative(path.dirname(stateFolder), record.file);
  const stored: StoredRun = { ...record, file, owner: { host: hostname(), pid: process.pid } };
  return writeJsonAtomically(fileOf(run, 'json'), stored);
}

type RunPlace = Pick<RunRecord, 'stateFolder' | 'id'>;

export const logFileOf = (record: RunPlace): string => fileOf(record, 'log');

export function readRunLog(record: RunPlace): Promise<string> {
  return readFile(logFileOf(record), 'utf8').catch(() => '');
}

export function runIdAt(time: Date, suffix: string): string {
  const digits = time.toISOString().replace(/\D/g, '');
  return `${digits.slice(0, 8)}-${digits.slice(8)}-${suffix}`;
}

export async function pruneRuns(stateFolder: string): Promise<void> {
  const folder = path.join(stateFolder, RUNS_FOLDER);
  const names = (await readdir(folder)).filter((name) => RUN_ID.test(name));
  const idOf = (name: string): string => name.replace(/\..*/, '');
  const oldestKept = runIdAt(new Date(Date.now() - KEPT_DAYS * 86_400_000), '');
  const ids = [...new Set(names.map(idOf))].sort().reverse();
  for (const id of ids.filter((id, index) => index >= KEPT_RUNS || id < oldestKept)) {
    if ((await readRecord(path.join(folder, `${id}.json`)))?.status === 'running') continue;
    await Promise.all(
      names.filter((name) => idOf(name) === id).map((name) => rm(path.join(folder, name), { force: true })),
    );
  }
}

function fileOf({ stateFolder, id }: RunPlace, extension: string): string {
  return path.join(stateFolder, RUNS_FOLDER, `${path.basename(id)}.${extension}`);
}

const isWithin = (place: string, file: string): boolean =>
  path.join(file, path.sep).startsWith(path.join(place, path.sep));

async function recordFilesIn(stateFolder: string): Promise<string[]> {
  const folder = path.join(stateFolder, RUNS_FOLDER);
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => RUN_ID.test(name) && name.endsWith('.json')).map((name) => path.join(folder, name));
}

async function readRecord(file: string): Promise<RunRecord | undefined> {
  try {
    const { owner, ...record } = storedRun.parse(JSON.parse(await readFile(file, 'utf8')));
    const died = record.status === 'running' && !isAlive(owner, (await stat(file)).mtimeMs);
    const stateFolder = path.resolve(file, '../..');
    const settled = <Part extends RunResult>(part: Part): Part =>
      died && part.status === 'running' ? { ...part, status: 'interrupted' } : part;
    return {
      ...settled(record),
      stateFolder,
      file: path.resolve(stateFolder, '..', record.file),
      steps: record.steps.map(settled),
    };
  } catch {
    // One record that is damaged, or was pruned just now, must not hide the rest.
    return undefined;
  }
}

/** A pid can be reused, or be another machine's, so the owner also touches its record as it runs. */
function isAlive(owner: StoredRun['owner'], touchedAt: number): boolean {
  if (Date.now() - touchedAt > 8 * HEARTBEAT_MS) return false;
  try {
    return owner.host !== hostname() || process.kill(owner.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
