/** In cluster deploy mode the job runs elsewhere, and spark-submit only reports on it. This reads those reports. */

export interface Application {
  id: string;
  /** Prints what the driver printed, and so the job's events. */
  logCommand: string[];
  killCommand: string[];
}

/** The application that a line of spark-submit's output names. */
export function applicationIn(line: string, master: string, sparkSubmit: string[]): Application | undefined {
  const onYarn = /(?:Submitt(?:ed|ing) application|Application report for) (application_\d+_\d+)/.exec(line)?.[1];
  if (onYarn) {
    return {
      id: onYarn,
      logCommand: ['yarn', 'logs', '-applicationId', onYarn, '-log_files', 'stdout'],
      killCommand: ['yarn', 'application', '-kill', onYarn],
    };
  }
  const [, namespace, pod] = /submission ID ([a-z\d][a-z\d-]*):([a-z\d][a-z\d.-]*[a-z\d])/.exec(line) ?? [];
  if (!namespace || !pod) return undefined;
  const server = master.replace(/^k8s:\/\/(?=https?:)/, '').replace(/^k8s:/, 'https:');
  return {
    id: `${namespace}:${pod}`,
    logCommand: ['kubectl', 'logs', '--server', server, '--namespace', namespace, pod],
    killCommand: [...sparkSubmit, '--kill', `${namespace}:${pod}`, '--master', master],
  };
}

/** Whether the cluster says that the driver failed. On Kubernetes, spark-submit exits with 0 all the same. */
export function reportsFailure(line: string): boolean {
  return /^\s*(final status: (FAILED|KILLED)|phase: Failed|exit code: [1-9])/.test(line);
}
