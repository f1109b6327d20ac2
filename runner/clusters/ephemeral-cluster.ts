import path from 'node:path';
import type { Cluster } from '../../core/clusters/clusters';
import { sentence } from '../../core/clusters/explain';
import { failureOf, PlainError, type RunFailure } from '../../core/run/failure';
import { lockFolderOf, takeLock, type Unlock } from '../system/lock';
import { runProcess, type ProcessExit } from '../system/processes';
import { secretNamesIn, type Secrets } from '../config/secrets';
import type { Settings } from '../config/settings';
import { shortHash } from '../system/short-hash';
import { eitherSignal, notifyLog, notifyPhase, type Observer } from '../system/observer';
import { StopWatchdog } from './stop-watchdog';

export interface Released {
  /** From before `start` until after `stop`. Null unless the cluster lived for this run and has a `price_per_hour`. */
  cost: number | null;
  /** The part of `cost` that went by before the cluster was ready. */
  startCost: number;
  /** `stop` failed, so the cluster may still be up. */
  error: RunFailure | null;
}

export const NOT_EPHEMERAL: Released = { cost: null, startCost: 0, error: null };

/** The life of a cluster that is started for one run: its `start` and `stop` commands, and what it costs. */
export class EphemeralCluster {
  private startedAt: number | undefined;
  private readyAt = 0;
  private unlock: Unlock | undefined;
  private watchdog: StopWatchdog | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly secrets: Secrets,
    private readonly settings: Settings,
  ) {}

  async start(observer: Observer): Promise<void> {
    const { name, profile, folder } = this.cluster;
    if (profile.stop) {
      const lock = path.join(this.settings.cacheFolder, 'ephemeral-clusters', shortHash([folder, name]));
      this.unlock = await this.waitForTurn(lock, observer);
      const lockFolder = lockFolderOf(lock);
      this.watchdog = new StopWatchdog({
        command: profile.stop,
        cwd: folder,
        env: this.env,
        timeout: this.timeoutMs,
        lockFolder,
      });
    }
    this.startedAt = performance.now();
    try {
      await this.runCommand('start', observer, (pid) => this.watchdog?.setStarter(pid));
    } finally {
      this.readyAt = performance.now();
      this.watchdog?.setStarter(undefined);
    }
  }

  /** It follows a `start` that failed too, and never rejects. */
  async stop(observer: Observer): Promise<Released> {
    const { startedAt } = this;
    if (startedAt === undefined) return NOT_EPHEMERAL;
    const error = await this.runCommand('stop', observer).then(() => null, failureOf);
    this.watchdog?.dismiss();
    await this.unlock?.();
    const price = this.cluster.profile.price_per_hour;
    const costUntil = (time: number): number => ((price ?? 0) * (time - startedAt)) / 3_600_000;
    return {
      cost: price === undefined ? null : costUntil(performance.now()),
      startCost: costUntil(this.readyAt),
      error,
    };
  }

  private get minutes(): number {
    return this.cluster.profile.command_timeout_minutes ?? 30;
  }

  private get timeoutMs(): number {
    return Math.ceil(this.minutes * 60_000);
  }

  private get env(): NodeJS.ProcessEnv {
    return { ...process.env, ...this.secrets.environment(secretNamesIn(JSON.stringify(this.cluster.profile))) };
  }

  /** One run's `stop` would take the cluster from under another. The wait has an end, as two runs may wait for each other. */
  private waitForTurn(lock: string, observer: Observer): Promise<Unlock> {
    const { name } = this.cluster;
    const timeout = AbortSignal.timeout(this.timeoutMs);
    const onWait = (): void => notifyPhase(observer, 'waiting', `Waiting for another run to stop the cluster ${name}`);
    const signal = eitherSignal(timeout, observer.signal);
    return takeLock(lock, { signal, onWait, keptAtExit: true }).catch((error: unknown) => {
      const cause = `Another run has held the cluster "${name}" for longer than command_timeout_minutes (${this.minutes}).`;
      throw timeout.aborted ? new PlainError('cluster', `${cause} Run again when it has ended.`) : error;
    });
  }

  private async runCommand(
    which: 'start' | 'stop',
    observer: Observer,
    onStart?: (pid: number | undefined) => void,
  ): Promise<void> {
    const { name, profile, folder } = this.cluster;
    const command = profile[which];
    if (!command) return;
    if (which === 'start') notifyPhase(observer, 'starting', `Starting the cluster ${name}`);
    else notifyPhase(observer, 'stopping', `Stopping the cluster ${name}`);
    const timeout = AbortSignal.timeout(this.timeoutMs);
    const ending = await runProcess(command, {
      cwd: folder,
      env: this.env,
      signal: eitherSignal(timeout, observer.signal),
      onStart,
      onLine: (line) => notifyLog(observer, line),
    }).catch((error: NodeJS.ErrnoException): ProcessExit => ({ code: null, error, output: [] }));
    observer.signal?.throwIfAborted();
    if (ending.code === 0) return;
    const cause = timeout.aborted
      ? `it took longer than command_timeout_minutes (${this.minutes})`
      : ending.error
        ? `${command[0]} could not be run (${ending.error.code})`
        : (ending.output.findLast((line) => line.trim()) ?? `it ended with code ${ending.code}`);
    const remedy =
      which === 'start' ? 'Correct it in jobgraph.json.' : 'The cluster may still be up: stop it yourself.';
    throw new PlainError('cluster', `The ${which} command of "${name}" failed: ${sentence(cause)} ${remedy}`);
  }
}
