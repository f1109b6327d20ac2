import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EVENT_PREFIX } from '../../core/run/events';
import { findPrograms } from '../system/find-program';
import { runTool, type ClusterManager, type ToolOutput } from './cluster-manager';

const AGGREGATION_MS = 120_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8_000;

/** Hadoop's `yarn`. JavaScript's package manager has the same name, and lies beside its other name. */
export function findYarn(): string | undefined {
  const homes = [process.env.HADOOP_YARN_HOME, process.env.HADOOP_HOME];
  const folders = homes.flatMap((home) => (home ? path.join(home, 'bin') : []));
  const isJavaScripts = (file: string): boolean =>
    ['yarnpkg', 'yarnpkg.js'].some((name) => existsSync(path.resolve(realpathSync(file), '..', name)));
  return findPrograms('yarn', folders).find((file) => !isJavaScripts(file));
}

const logArguments = (id: string): string[] => ['logs', '-applicationId', id, '-log_files', 'stdout'];

export class Yarn implements ClusterManager {
  constructor(
    /** A driver on this machine can do without. */
    private readonly program: string | undefined,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  kill(id: string): Promise<ToolOutput> {
    return this.run('application', '-kill', id);
  }

  /** Each node hands in its logs some time after the application has ended, and the driver's may be the last. */
  async driverLog(id: string, onWait?: () => void): Promise<ToolOutput> {
    const deadline = Date.now() + AGGREGATION_MS;
    let isComplete = false;
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const log = await this.run(...logArguments(id));
      if (isComplete || !onWait || log.lines.some((line) => line.startsWith(EVENT_PREFIX))) return log;
      const { lines, problem } = await this.run('application', '-status', id);
      const [, status = ''] = /Log Aggregation Status : (\w+)/.exec(lines.join('\n')) ?? [];
      if (problem) return { ...log, problem: log.problem ?? problem };
      if (status === 'DISABLED') return { ...log, problem: 'the cluster has not set yarn.log-aggregation-enable' };
      if (Date.now() > deadline)
        return { ...log, problem: `YARN had not gathered its logs after ${AGGREGATION_MS / 1000} seconds` };
      isComplete = !/^(NOT_START|RUNNING)/.test(status);
      if (isComplete) continue;
      onWait();
      await sleep(pause);
    }
  }

  logCommand(id: string): string {
    return ['yarn', ...logArguments(id)].join(' ');
  }

  private async run(...args: string[]): Promise<ToolOutput> {
    if (!this.program) return { lines: [], problem: "Hadoop's yarn was not found" };
    return runTool([this.program, ...args], { env: this.env });
  }
}
