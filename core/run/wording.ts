/** A run in a few words, for the editor's messages, panels and lists. */
import type { TypeSample } from './preview';
import type { AlertRecord, ParamValues, RunRecord } from './record';
import type { EventOf, ResultStatus, RunResult } from './result';

const MOST_COUNTS_LISTED = 3;
const NOTABLE_START_SECONDS = 2;

/** `color` is the id of a theme colour. */
export const STATUS_LOOKS: Record<ResultStatus, { title: string; icon: string; color?: string }> = {
  running: { title: 'Running', icon: 'loading' },
  succeeded: { title: 'Succeeded', icon: 'pass-filled', color: 'testing.iconPassed' },
  failed: { title: 'Failed', icon: 'error', color: 'testing.iconFailed' },
  skipped: { title: 'Skipped', icon: 'debug-step-over' },
  cancelled: { title: 'Cancelled', icon: 'circle-slash' },
  interrupted: { title: 'Interrupted', icon: 'debug-disconnect', color: 'problemsWarningIcon.foreground' },
  unknown: { title: 'Outcome unknown', icon: 'question', color: 'problemsWarningIcon.foreground' },
};

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function durationText(seconds: number): string {
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

type Timed = Pick<RunRecord, 'seconds' | 'elapsed'>;

export const elapsedOf = ({ elapsed = 0, seconds }: Timed): number => Math.max(elapsed, seconds);

/** By the clock, as a cluster is charged, such as `6 min 15 s (4 min 8 s of work)`. Empty for what took no time. */
export function timeText(run: Timed): string {
  const elapsed = elapsedOf(run);
  const work = run.seconds > 0 && elapsed - run.seconds >= NOTABLE_START_SECONDS;
  if (elapsed < 0.05) return '';
  return durationText(elapsed) + (work ? ` (${durationText(run.seconds)} of work)` : '');
}

/** Every value that a run had, whether given or a default. */
export const paramsOf = ({ defaults, params }: RunRecord): ParamValues => ({ ...defaults, ...params });

/** Such as `3 rows (1 inserted, 2 updated)`. Empty where the destination could not count them. */
export function writtenText({ rows, inserted, updated, deleted, late }: EventOf<'written'>): string {
  const counts = { inserted, updated, deleted: deleted || null, 'ignored as late': late || null };
  const changes = Object.entries(counts).flatMap(([verb, count]) =>
    typeof count === 'number' ? [`${count.toLocaleString('en')} ${verb}`] : [],
  );
  if (typeof rows !== 'number') return changes.join(', ');
  return counted(rows, 'row') + (changes.length > 0 ? ` (${changes.join(', ')})` : '');
}

export function maintainedText({ path, filesRemoved, filesAdded, vacuumed }: EventOf<'maintained'>): string {
  const joined = filesRemoved ? `joined ${counted(filesRemoved, 'file')} into ${filesAdded}` : 'had no files to join';
  return `${path}: ${[filesRemoved !== null && joined, vacuumed && 'vacuumed'].filter(Boolean).join(', ')}`;
}

export function alertText({ kinds, fault }: AlertRecord): string {
  return `The alert (${kinds.join(', ')}) ${fault ? `was not delivered. ${fault}` : 'was posted.'}`;
}

/** A job's run, a step of a pipeline, or a pipeline's run with its steps. */
type Run = RunResult & { steps?: readonly RunResult[] };

const partsOf = (run: Run): RunResult[] => [run, ...(run.steps ?? [])];

/** Such as `8 + 2 rows`: a bare total would pass a quarantine's copies off as rows of the table. */
export function rowsText(run: Run): string {
  const counts = partsOf(run).flatMap(({ written }) => written.flatMap(({ rows }) => rows ?? []));
  if (counts.length === 0) return '';
  const total = counts.reduce((sum, count) => sum + count);
  if (counts.length === 1) return counted(total, 'row');
  if (counts.length > MOST_COUNTS_LISTED) return `${counted(total, 'row')} in ${counts.length} outputs`;
  return `${counts.map((count) => count.toLocaleString('en')).join(' + ')} rows`;
}

export function brokenRules(run: Run): EventOf<'rule'>[] {
  return partsOf(run).flatMap(({ rules }) => rules.filter(({ severity }) => severity !== 'pass'));
}

/** The outcome in a sentence or two. A run that went wrong also says what it had written by then. */
export function outcomeText(record: RunRecord): string {
  const { name, kind, status, error, written } = record;
  const seconds = elapsedOf(record);
  const subject = kind === 'check' ? `The check of ${name}` : record.fullRefresh ? `The full refresh of ${name}` : name;
  const targets = written.map((event) => [writtenText(event), 'to', event.node].filter(Boolean).join(' ')).join(', ');
  const already = written.length > 0 ? ` It had written ${targets}.` : '';
  const broken = brokenRules(record).length;
  const rules = broken > 0 ? ` ${counted(broken, 'rule')} did not pass.` : '';
  const node = error?.location?.node ?? error?.node;
  switch (status) {
    case 'running':
      return `${subject} is running.`;
    case 'succeeded':
      if (kind === 'check') return `${subject} passed in ${durationText(seconds)}. Nothing was written.`;
      return `${subject} ${targets ? `wrote ${targets}` : 'succeeded'} in ${durationText(seconds)}.${rules}`;
    case 'skipped':
      return `${subject} was skipped. ${record.reason ?? ''}`.trim();
    case 'cancelled':
      return `${subject} was cancelled.${already}`;
    case 'interrupted':
      return `${subject} was interrupted: the window or the process that ran it ended first.${already}`;
    case 'unknown':
      return `The outcome of ${name} is unknown. ${error?.message ?? ''}`.trim() + already;
    case 'failed': {
      const verb = error?.kind === 'lint' ? 'has an error' : 'failed';
      return `${subject} ${verb}${node ? ` at ${node}` : ''}: ${error?.message ?? 'see its log.'}${already}`;
    }
  }
}

/** A notification turns `[text](command:…)` into a link, and Spark's messages quote the data. */
export function asPlainText(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

export function typeSampleText({ node, lines }: TypeSample): string {
  return `The columns and types of ${node} come from its first ${counted(lines, 'line')}, so a run may find others.`;
}
