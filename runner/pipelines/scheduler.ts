/** Runs a folder's pipelines when they come due, one at a time. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { parsePipeline, PIPELINE_SUFFIX, type Schedule } from '../../core/pipeline/model/pipeline';
import { nextTimes, scheduleFault, scheduleInWords } from '../../core/pipeline/model/schedule';
import { unfinishedRun } from '../../core/pipeline/retry/unfinished-run';
import type { RunRecord } from '../../core/run/record';
import { findFiles } from '../system/find-files';
import { runsOf } from '../history/history';
import { makeStateFolder, stateFolderOf, stateKeyOf, writeJsonAtomically } from '../history/state-folder';
import { readDocumentText } from '../system/read-text';
import { withPipelineLock } from './pipeline-lock';

const LOOK_AGAIN_MS = 30_000;
const SEARCHED_FOLDERS = 5_000;

const scheduleState = z.object({
  schedule: z.string(),
  /** Every due time up to this one has had its run. */
  doneUntil: z.iso.datetime(),
  /** The run that the scheduler began and has not seen end. */
  running: z.string().optional(),
});

type ScheduleState = z.infer<typeof scheduleState>;

export interface SchedulerOptions {
  run(due: { file: string; retry: boolean; dueAt: Date }, onRecorded: (record: RunRecord) => void): Promise<RunRecord>;
  say(message: string): void;
  signal: AbortSignal;
}

/** Resolves once the signal has stopped it. */
export function runScheduler(folder: string, options: SchedulerOptions): Promise<void> {
  const refusal = `A scheduler is already running for ${folder}. Stop that one first.`;
  return withPipelineLock(path.join(folder, 'scheduler'), refusal, async () => {
    const said = new Map<string, string>();
    const sayOnce = (file: string, message: string): void => {
      if (said.get(file) !== message) options.say(`${path.relative(folder, file) || folder}: ${message}`);
      said.set(file, message);
    };
    while (!options.signal.aborted) {
      const wakeTimes = [Date.now() + LOOK_AGAIN_MS];
      const files = await findFiles(folder, [PIPELINE_SUFFIX], SEARCHED_FOLDERS);
      if (files.length === 0) sayOnce(folder, `There is no *${PIPELINE_SUFFIX} file here yet.`);
      for (const file of files) {
        const schedule = await scheduleOf(file);
        sayOnce(file, typeof schedule === 'string' ? schedule : scheduleInWords(schedule));
        if (typeof schedule !== 'string' && !options.signal.aborted)
          wakeTimes.push(await tend(file, schedule, options));
      }
      await sleep(Math.max(0, Math.min(...wakeTimes) - Date.now()), undefined, { signal: options.signal }).catch(
        () => undefined,
      );
    }
  });
}

/** Or why it is not scheduled. */
async function scheduleOf(file: string): Promise<Schedule | string> {
  const { pipeline, syntaxErrors } = parsePipeline(await readDocumentText(file).catch(() => ''));
  if (!pipeline.schedule)
    return syntaxErrors.length > 0 ? 'It is not valid JSON. See "jobgraph lint".' : 'It has no schedule.';
  return scheduleFault(pipeline.schedule)?.message ?? pipeline.schedule;
}

/** Runs the pipeline if it is due, once however many times were missed. Gives the time at which it is next due. */
async function tend(file: string, schedule: Schedule, { run, signal }: SchedulerOptions): Promise<number> {
  const folder = await makeStateFolder(stateFolderOf(path.dirname(file)), 'schedules');
  const stateFile = path.join(folder, `${stateKeyOf(file)}.json`);
  let state = await readFile(stateFile, 'utf8')
    .then((text) => scheduleState.parse(JSON.parse(text)))
    .catch(() => undefined);
  let saved: Promise<void> = Promise.resolve();
  const save = (next: ScheduleState): ScheduleState => {
    saved = saved.then(() => writeJsonAtomically(stateFile, next));
    return next;
  };
  // A new or changed schedule counts from now, and owes no runs for the past.
  const key = JSON.stringify(schedule);
  if (state?.schedule !== key) state = save({ ...state, schedule: key, doneUntil: new Date().toISOString() });

  if (state.running !== undefined) {
    const last = unfinishedRun(await runsOf(file));
    if (last?.id === state.running && ['interrupted', 'cancelled'].includes(last.status))
      await run({ file, retry: true, dueAt: new Date(state.doneUntil) }, () => undefined);
    if (!signal.aborted) state = save({ ...state, running: undefined });
  }
  const dueAfter = ({ doneUntil }: ScheduleState): number =>
    nextTimes(schedule, new Date(doneUntil), 1)[0]?.getTime() ?? Infinity;
  if (dueAfter(state) <= Date.now() && !signal.aborted) {
    const begun = { schedule: key, doneUntil: new Date().toISOString() };
    await run({ file, retry: false, dueAt: new Date(dueAfter(state)) }, ({ id }) => save({ ...begun, running: id }));
    state = signal.aborted ? begun : save(begun);
  }
  await saved;
  return dueAfter(state);
}
