/** Reads what spark-submit prints of an application on YARN or Kubernetes. */

export interface ApplicationReport {
  /** YARN's, or `NAMESPACE:POD`. */
  id?: string;
  /** Absent until the cluster has taken the application. */
  state?: 'waiting' | 'running' | 'succeeded' | 'failed';
  hasRun?: boolean;
  /** The cluster's latest word on why it waits, or why it ended. */
  reason?: string;
  /** Why YARN ended it, where that was not the script's own exit. The script sees only that Spark is gone. */
  abortedFor?: string;
}

const ID =
  /(?:Submitt(?:ed|ing) application|Application report for) (application_\d+_\d+)|submission ID ([a-z\d][a-z\d-]*:[a-z\d][a-z\d.-]*[a-z\d])/;

// On Kubernetes, spark-submit exits with 0 whatever became of the driver.
const STATES: [RegExp, NonNullable<ApplicationReport['state']>][] = [
  [/Submitted application application_|\(state: ACCEPTED\)|^\s*phase: Pending/, 'waiting'],
  [/\(state: RUNNING\)|^\s*phase: Running/, 'running'],
  [/^\s*(final status|phase): succeeded/i, 'succeeded'],
  [/^\s*(final status: (FAILED|KILLED)|phase: Failed)/, 'failed'],
];

const REASON = /^\s*(?:diagnostics|pending reason|termination reason): (?:\[.*?\] )?(?!N\/A)(.+)/;

const ABORT = /\bdiagnostics message: (?!User (?:application|class)|.*exitCode: 13\b)(.+)/i;

export function withReportLine(report: ApplicationReport, line: string): ApplicationReport {
  const [, onYarn, onKubernetes] = ID.exec(line) ?? [];
  const state = STATES.find(([pattern]) => pattern.test(line))?.[1] ?? report.state;
  return {
    id: report.id ?? onYarn ?? onKubernetes,
    state,
    hasRun: report.hasRun === true || state === 'running' || state === 'succeeded',
    reason: REASON.exec(line)?.[1] ?? (state === 'running' ? undefined : report.reason),
    abortedFor: ABORT.exec(line)?.[1] ?? report.abortedFor,
  };
}

export const hasEnded = ({ state }: ApplicationReport): boolean => state === 'succeeded' || state === 'failed';
