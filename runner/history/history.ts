/** Past runs: `.jobgraph/runs/ID.json` and `ID.log`. */
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { runRecord, type RunRecord } from '../../core/run/record';
import type { RunResult } from '../../core/run/result';
import { stateFolderOf, stateFoldersUnder } from './state-folder';

export const RUNS_FOLDER = 'runs';
export const KEPT_RUNS = 500;
export const KEPT_DAYS = 90;
export const HEARTBEAT_MS = 15_000;

const RUN_ID = /^\d{8}-\d{9}-[0-9a-f]{4}/;

/** Its `file` is relative to the project, which may be moved. */
const storedRun = runRecord.extend({ owner: z.object({ host: z.string(), pid: z.number() }) });

export type StoredRun = z.infer<typeof storedRun>;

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
  const lists = await Promise.all((await stateFoldersUnder(folder)).map(recordFilesIn));
  const files = lists.flat().sort((a, b) => path.basename(b).localeCompare(path.basename(a)));
  const records: RunRecord[] = [];
  for (const name of files.filter((name) => path.basename(name).startsWith(id))) {
    if (records.length >= limit) break;
    const record = await readRecord(name);
    if (record && (file === undefined || record.file === path.resolve(file))) records.push(record);
  }
  return records;
}

/** A run that was refused has no steps and changed nothing, so it does not count. */
export async function lastPipelineRun(file: string): Promise<RunRecord | undefined> {
  return (await listRuns(path.dirname(file), { file })).find(({ steps }) => steps.length > 0);
}

export function logFileOf({ file, id }: Pick<RunRecord, 'file' | 'id'>): string {
  return path.join(stateFolderOf(path.dirname(file)), RUNS_FOLDER, `${path.basename(id)}.log`);
}

export function readRunLog(record: Pick<RunRecord, 'file' | 'id'>): Promise<string> {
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

async function recordFilesIn(stateFolder: string): Promise<string[]> {
  const folder = path.join(stateFolder, RUNS_FOLDER);
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => RUN_ID.test(name) && name.endsWith('.json')).map((name) => path.join(folder, name));
}

async function readRecord(file: string): Promise<RunRecord | undefined> {
  try {
    const { owner, ...record } = storedRun.parse(JSON.parse(await readFile(file, 'utf8')));
    const died = record.status === 'running' && !isAlive(owner, (await stat(file)).mtimeMs);
    const project = path.resolve(file, '../../..');
    const settled = <Part extends RunResult>(part: Part): Part =>
      died && part.status === 'running' ? { ...part, status: 'interrupted' } : part;
    return { ...settled(record), file: path.resolve(project, record.file), steps: record.steps.map(settled) };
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
