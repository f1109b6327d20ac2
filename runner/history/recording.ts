import { randomBytes } from 'node:crypto';
import { createWriteStream, type WriteStream } from 'node:fs';
import path from 'node:path';
import { PlainError } from '../../core/run/failure';
import type { ParamValues, RunRecord } from '../../core/run/record';
import { NEW_RESULT, withUpdate, type RunUpdate } from '../../core/run/result';
import { HIDDEN } from '../../core/params/secret-params';
import { isSecretName } from '../../core/secrets/secret-names';
import { HEARTBEAT_MS, logFileOf, pruneRuns, runIdAt, RUNS_FOLDER, writeRecord } from './history';
import { makeStateFolder, stateFolderOf } from './state-folder';

const MAX_LOG_CHARACTERS = 2_000_000;
const LAST_LOG_LINES = 500;

export type RunHeading = Pick<RunRecord, 'kind' | 'file' | 'name' | 'cluster' | 'params' | 'defaults' | 'fullRefresh'>;

export function withoutSecrets(values: ParamValues, isSecret: (name: string) => boolean): ParamValues {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, isSecret(name) ? HIDDEN : value]));
}

export function newRecord(heading: RunHeading, isSecret = isSecretName): RunRecord {
  const now = new Date();
  return {
    id: runIdAt(now, randomBytes(2).toString('hex')),
    ...heading,
    ...NEW_RESULT,
    stateFolder: stateFolderOf(path.dirname(heading.file)),
    params: withoutSecrets(heading.params, isSecret),
    defaults: withoutSecrets(heading.defaults ?? {}, isSecret),
    startedAt: now.toISOString(),
    endedAt: null,
    cost: null,
    warning: null,
    steps: [],
  };
}

/** A run being written to the history. Its holder must call `finish`. */
export class Recording {
  private readonly log: WriteStream;
  private readonly heartbeat = setInterval(() => void this.save(), HEARTBEAT_MS).unref();
  private readonly lastLines: string[] = [];
  /** A retry's time is added to that of its run. */
  private readonly countedFrom: number;
  private logged = 0;
  private saved: Promise<void> = Promise.resolve();

  static async begin(record: RunRecord): Promise<Recording> {
    const { stateFolder } = record;
    await makeStateFolder(stateFolder, RUNS_FOLDER).catch((error: NodeJS.ErrnoException) => {
      throw new PlainError('setup', `Runs cannot be recorded in ${stateFolder} (${error.code}). Make it writable.`);
    });
    const recording = new Recording(record);
    await recording.save();
    return recording;
  }

  private constructor(public record: RunRecord) {
    this.countedFrom = performance.now() - (record.elapsed ?? 0) * 1000;
    this.log = createWriteStream(logFileOf(record)).on('error', () => undefined);
  }

  /** Folds an update into the record, and logs it. */
  apply(update: RunUpdate): void {
    // The run is not over until its cluster has stopped.
    if (update.type !== 'finished') this.record = withUpdate(this.record, update);
    if (update.type === 'log') this.writeLog(update.text);
    if (update.type === 'phase') this.writeLog(update.message);
    // Whoever finds the run interrupted needs to know what it had committed.
    if (update.type === 'written') void this.save();
  }

  /** A long log keeps its beginning and its end. */
  writeLog(line: string): void {
    this.logged += line.length + 1;
    if (this.logged <= MAX_LOG_CHARACTERS) this.log.write(`${line}\n`);
    else if (this.lastLines.push(line.slice(0, 2_000)) > LAST_LOG_LINES) this.lastLines.shift();
  }

  save(changes: Partial<RunRecord> = {}): Promise<void> {
    const record = { ...this.record, ...changes, elapsed: (performance.now() - this.countedFrom) / 1000 };
    this.record = record;
    // A full disk must not turn a run that has committed into one that failed.
    this.saved = this.saved.then(() => writeRecord(record)).catch(() => undefined);
    return this.saved;
  }

  async finish(changes: Partial<RunRecord>): Promise<RunRecord> {
    clearInterval(this.heartbeat);
    const ending = this.lastLines.length > 0 ? `[The log was too long. It ends:]\n${this.lastLines.join('\n')}\n` : '';
    await new Promise((resolve) => this.log.end(ending, () => resolve(undefined)));
    await this.save({ ...changes, endedAt: new Date().toISOString() });
    await pruneRuns(this.record.stateFolder).catch(() => undefined);
    return this.record;
  }
}
