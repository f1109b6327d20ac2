/** Runs in words and in JSON, for `run` and `runs`. */
import { eventText } from '../core/run/event-text';
import type { RunFailure } from '../core/run/failure';
import type { RunRecord, StepRecord } from '../core/run/record';
import type { ResultStatus, RunUpdate } from '../core/run/result';
import { alertText, brokenRules, counted, timeText } from '../core/run/wording';
import { printable } from './terminal';

const ENDINGS: Record<ResultStatus, string> = {
  succeeded: 'succeeded',
  failed: 'failed',
  skipped: 'was skipped',
  cancelled: 'was cancelled',
  running: 'is running',
  unknown: 'has an unknown outcome',
  interrupted: 'was interrupted',
};

export function describeEvent(update: RunUpdate): string | undefined {
  const words = eventText(update);
  return words && indented(words);
}

export function describeOutcome(file: string, record: RunRecord): string {
  const { kind, status, cluster, seconds, cost, error, reason, warning } = record;
  const where = seconds > 0 ? ` on ${cluster} in ${timeText(record)}` : '';
  const subject = kind === 'check' ? `The check of ${file}` : record.fullRefresh ? `The full refresh of ${file}` : file;
  const summary = `${subject} ${ENDINGS[status]}${where}.`;
  const broken = brokenRules(record).length;
  const details = [
    status === 'succeeded' && broken > 0 && `${counted(broken, 'rule')} did not pass.`,
    reason,
    error && describeFailure(file, error),
    warning,
    cost !== null && `The cluster cost ${cost.toFixed(2)}.`,
    ...(record.alerts ?? []).map(alertText),
  ];
  return [summary, ...details.flatMap((detail) => (detail ? [indented(detail)] : []))].join('\n');
}

export function describeStep(step: StepRecord): string {
  const { id, status, cluster, seconds, cost, reason, error } = step;
  const time = seconds > 0 ? ` on ${cluster} in ${timeText(step)}` : '';
  const tries = step.attempts && status !== 'running' && `This was attempt ${step.attempts}.`;
  const details = [reason ?? error?.message, tries, cost !== null && `It cost ${cost.toFixed(2)}.`];
  return printable([`Step ${id} ${ENDINGS[status]}${time}.`, ...details.filter(Boolean)].join(' '));
}

export function describeFailure(file: string, { problems, canForce, location, node, message }: RunFailure): string {
  if (problems) {
    const lines = problems.map(
      (problem) => `${file}:${problem.line}:${problem.column}: ${problem.message} [${problem.code}]`,
    );
    return printable(
      [...lines, ...(canForce ? ['If you are sure that Spark accepts this, add --force.'] : [])].join('\n'),
    );
  }
  const place = location ? [location.node, ...location.path].join('.') : node;
  return printable(place ? `${place}: ${message}` : message);
}

/** The record, with `error` as text and its parts under `failure`. */
export function recordAsJson(file: string, record: RunRecord): object {
  const { status, error, seconds, file: _, stateFolder, nodes, fingerprints, journal, sparkUi, ...rest } = record;
  return { file, status, error: error && describeFailure(file, error), seconds, failure: error, ...rest };
}

function indented(text: string): string {
  return printable(text).replace(/^/gm, '  ');
}
