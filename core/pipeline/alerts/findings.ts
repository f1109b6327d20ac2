/**
 * What a run gives cause to tell. The words come from the pipeline's files and from counts, and never from an error's
 * message, since Spark quotes the data in those.
 */
import type { RunFailure } from '../../run/failure';
import type { RunRecord, StepRecord } from '../../run/record';
import { wentWell } from '../../run/result';
import { counted, durationText, elapsedOf } from '../../run/wording';
import { listed } from '../../text/spelling';
import { LAYERS } from '../model/fields';
import { warehouseTable, type Schedule } from '../model/pipeline';
import { nextTimes, scheduleFault } from '../model/schedule';
import { hasRun } from '../retry/unfinished-run';

const RUNS_COMPARED = 14;
const FEWEST_RUNS_COMPARED = 3;
const LEAST_SECONDS_ALLOWED = 600;
/** So that three rows after one are no flood. */
const LEAST_EXCESS_ROWS = 10;

const CAUSES: Record<RunFailure['kind'], string> = {
  lint: 'lint found an error',
  job: '',
  config: 'a setting is wrong',
  setup: 'the machine that runs it is not set up',
  cluster: 'its cluster failed or was lost',
  secret: 'a secret is missing or was refused',
};

/** Neither a reprocess nor one layer, so that it can be compared with others. */
const isWhole = ({ params, layers = [...LAYERS] }: RunRecord): boolean =>
  !params.run_interval_start && layers.length === LAYERS.length;

/** `history` has the newest first. */
const recentRuns = (history: readonly RunRecord[]): RunRecord[] =>
  history.filter((run) => run.status === 'succeeded' && isWhole(run)).slice(0, RUNS_COMPARED);

export function failureLines({ status, error, steps }: RunRecord): string[] {
  if (status !== 'failed' && status !== 'unknown') return [];
  const failed = steps.filter((step) => !wentWell(step.status));
  if (failed.length === 0) return [`It was refused before its first step${causeOf(error, [])}.`];
  const blocked = steps.filter((step) => !hasRun(step)).length;
  return [...failed.map(failedStepLine), ...(blocked > 0 ? [`${counted(blocked, 'later step')} did not run.`] : [])];
}

function failedStepLine({ id, status, error, rules, attempts = 1 }: StepRecord): string {
  const broken = rules.filter(({ severity }) => severity === 'fail').map(({ node }) => `a rule of ${node}`);
  const ending = status === 'unknown' ? 'has an unknown outcome' : 'failed';
  const where = error?.node ? ` at ${error.node}` : '';
  return `Step ${id} ${ending}${where}${attempts > 1 ? ` in ${attempts} attempts` : ''}${causeOf(error, broken)}.`;
}

function causeOf(error: RunFailure | null, brokenRules: string[]): string {
  const causes = [
    error && CAUSES[error.kind],
    ...(error?.problems?.slice(0, 1).map(({ code, line }) => `${code} on line ${line}`) ?? []),
    /^[A-Z][A-Z_.\d]*$/.exec(error?.condition ?? '')?.[0],
    brokenRules.length > 0 && `rows broke ${listed([...new Set(brokenRules)], 'and')}`,
  ].filter(Boolean);
  return causes.length > 0 ? ` (${causes.join('; ')})` : '';
}

export interface Lateness {
  /** In milliseconds since the epoch. */
  deadline: number;
  lineAt(now: number): string;
}

/** A run is late after twice its usual time, or once the next is due. Undefined where neither is known. */
export function latenessOf(
  dueAt: Date,
  schedule: Schedule | undefined,
  history: readonly RunRecord[],
): Lateness | undefined {
  const times = recentRuns(history).map(elapsedOf);
  const usual = times.length >= FEWEST_RUNS_COMPARED ? times.sort((a, b) => a - b)[times.length >> 1] : undefined;
  const [next] = schedule && !scheduleFault(schedule) ? nextTimes(schedule, dueAt, 1) : [];
  const untilNext = next ? (next.getTime() - dueAt.getTime()) / 1000 : Infinity;
  const allowed = Math.max(LEAST_SECONDS_ALLOWED, Math.min(untilNext, 2 * (usual ?? Infinity)));
  if (allowed === Infinity) return undefined;
  const comparison = usual === undefined ? '' : ` Recent runs took about ${durationText(usual)}.`;
  return {
    deadline: dueAt.getTime() + allowed * 1000,
    lineAt: (now) => `It was due ${durationText((now - dueAt.getTime()) / 1000)} ago, and is not over.${comparison}`,
  };
}

/** An output is judged by the range of its recent runs, which takes in their weekends and month ends. */
export function volumeLines(run: RunRecord, history: readonly RunRecord[]): string[] {
  if (!isWhole(run)) return [];
  const earlier = recentRuns(history.filter(({ id, cluster }) => id !== run.id && cluster === run.cluster));
  return run.steps
    .filter((step) => wentWell(step.status) && hasRun(step))
    .flatMap((step) => {
      const before = earlier.flatMap(({ steps }) => steps.filter(({ id }) => id === step.id));
      const outputs = new Map(before.flatMap(({ written }) => written).map(({ node, path }) => [node, path]));
      return [...outputs].flatMap(([node, path]) => {
        const rows = rowsWritten(step, node);
        const counts = before.flatMap((each) => rowsWritten(each, node) ?? []);
        if (rows === undefined || counts.length < FEWEST_RUNS_COMPARED) return [];
        const [least, most] = [Math.min(...counts), Math.max(...counts)];
        if (rows >= least / 2 && rows <= Math.max(2 * most, most + LEAST_EXCESS_ROWS)) return [];
        const range =
          least === most ? counted(most, 'row') : `${least.toLocaleString('en')} to ${counted(most, 'row')}`;
        const place = warehouseTable(path) ?? node;
        return `Step ${step.id} wrote ${counted(rows, 'row')} to ${place}; its last ${counts.length} runs wrote ${range}.`;
      });
    });
}

/** A step that had nothing to do wrote none. */
function rowsWritten({ status, written }: StepRecord, node: string): number | undefined {
  return written.find((event) => event.node === node)?.rows ?? (status === 'skipped' ? 0 : undefined);
}
