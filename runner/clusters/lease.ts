import type { Cluster } from '../../core/clusters/clusters';
import { sentence, withJarAdvice } from '../../core/clusters/explain';
import type { Script } from '../../core/pyspark/script';
import { eventText } from '../../core/run/event-text';
import { EVENT_PREFIX, runEvent } from '../../core/run/events';
import { failureOf, PlainError, type RunFailure } from '../../core/run/failure';
import type { ParamValues } from '../../core/run/record';
import { NEW_RESULT, wentWell, withUpdate, type RunResult, type RunUpdate } from '../../core/run/result';
import { runProcess, type Ending } from '../processes';
import { secretNamesIn, type Secrets } from '../secrets';
import type { Settings } from '../settings';
import { eitherSignal, tellLog, tellPhase, type Watch } from '../watch';
import { basePathOf } from './addresses';
import type { Execution, ExecutionEnd } from './execution';

export interface ScriptOptions {
  /** What the cluster lists it as. */
  name?: string;
  params?: ParamValues;
  /** More of the script's options, such as `--check`. */
  args?: string[];
}

export interface Released {
  /** From before `start` until after `stop`. */
  seconds: number;
  /** Null unless the cluster lived for this lease and has a `price_per_hour`. */
  cost: number | null;
  /** `stop` failed, so the cluster may still be up. */
  error: RunFailure | null;
}

export interface Executor {
  execute(execution: Execution): Promise<ExecutionEnd>;
  /** Ends what was started for this lease alone. */
  close(): Promise<void>;
}

/**
 * A hold on one cluster, for any number of scripts. The first script brings the cluster up, and `release`, which the
 * holder must call, takes it down. Neither method rejects.
 */
export class Lease {
  private started: Promise<void> | undefined;
  private startedAt = 0;
  private released: Promise<Released> | undefined;

  constructor(
    readonly cluster: Cluster,
    readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly executor: Executor,
    /** False where the cluster is known to be up: its commands are not run, and it costs nothing. */
    private readonly ownsCluster: boolean,
  ) {}

  async run(script: Script, options: ScriptOptions = {}, outer: Watch = {}): Promise<RunResult> {
    const { cluster, secrets, settings } = this;
    let result = NEW_RESULT;
    const onUpdate = (update: RunUpdate): void => {
      const safe = secrets.hideIn(update);
      result = withUpdate(result, safe);
      outer.onUpdate?.(safe);
      const text = eventText(safe);
      if (text) outer.onUpdate?.({ type: 'log', text });
    };
    const watch = { signal: outer.signal, onUpdate };
    let end: ExecutionEnd;
    try {
      watch.signal?.throwIfAborted();
      secrets.environment([...script.environment, ...secretNamesIn(JSON.stringify(cluster.profile))]);
      secrets.learnParams(options.params ?? {});
      const basePath = basePathOf(cluster, secrets);
      const args = [
        '--events',
        ...(basePath === undefined ? [] : [`--base-path=${basePath}`]),
        ...(options.args ?? []),
      ];
      await (this.started ??= this.start(watch));
      const onLine = (line: string): void => onUpdate(parseLine(line));
      const { name = 'Jobgraph', params = {} } = options;
      end = await this.executor.execute({ cluster, script, name, args, params, secrets, settings, watch, onLine });
    } catch (error) {
      const cancelled = watch.signal?.aborted || (error instanceof Error && error.name === 'AbortError');
      end = cancelled ? { cancelled } : { lost: error };
    }
    const settled = settle(result, end);
    return secrets.hideIn({
      ...settled,
      error: settled.error && withJarAdvice(settled.error, cluster, script.packages.spark4),
    });
  }

  release(watch: Watch = {}): Promise<Released> {
    const onUpdate = (update: RunUpdate): void => watch.onUpdate?.(this.secrets.hideIn(update));
    // Cancelling a run must not cancel the command that stops its cluster.
    return (this.released ??= this.stop({ onUpdate }));
  }

  private async start(watch: Watch): Promise<void> {
    this.startedAt = performance.now();
    await this.runCommand('start', watch);
  }

  private async stop(watch: Watch): Promise<Released> {
    if (!this.started) return { seconds: 0, cost: null, error: null };
    await this.started.catch(() => undefined);
    await this.executor.close();
    const error = await this.runCommand('stop', watch).then(() => null, failureOf);
    const seconds = (performance.now() - this.startedAt) / 1000;
    const price = this.ownsCluster ? this.cluster.profile.price_per_hour : undefined;
    return { seconds, cost: price === undefined ? null : (price * seconds) / 3600, error: this.secrets.hideIn(error) };
  }

  private async runCommand(which: 'start' | 'stop', watch: Watch): Promise<void> {
    const { name, profile, folder } = this.cluster;
    const command = profile[which];
    if (!command || !this.ownsCluster) return;
    if (which === 'start') tellPhase(watch, 'starting', `Starting the cluster ${name}`);
    else tellPhase(watch, 'stopping', `Stopping the cluster ${name}`);
    const minutes = profile.command_timeout_minutes ?? 30;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), minutes * 60_000);
    const ending = await runProcess(command, {
      cwd: folder,
      env: { ...process.env, ...this.secrets.environment(secretNamesIn(JSON.stringify(profile))) },
      signal: eitherSignal(timeout.signal, watch.signal),
      onLine: (line) => tellLog(watch, line),
    }).catch((error: NodeJS.ErrnoException): Ending => ({ code: null, error, output: [] }));
    clearTimeout(timer);
    watch.signal?.throwIfAborted();
    if (ending.code === 0) return;
    const cause = timeout.signal.aborted
      ? `it took longer than command_timeout_minutes (${minutes})`
      : ending.error
        ? `${command[0]} could not be run (${ending.error.code})`
        : (ending.output.findLast((line) => line.trim()) ?? `it ended with code ${ending.code}`);
    const remedy =
      which === 'start' ? 'Correct it in jobgraph.json.' : 'The cluster may still be up: stop it yourself.';
    throw new PlainError('cluster', `The ${which} command of "${name}" failed: ${sentence(cause)} ${remedy}`);
  }
}

function parseLine(line: string): RunUpdate {
  try {
    if (line.startsWith(EVENT_PREFIX)) return runEvent.parse(JSON.parse(line.slice(EVENT_PREFIX.length)));
  } catch {
    // It was cut short by a crash, or only looks like an event.
  }
  return { type: 'log', text: line };
}

/** The script's own word counts first: a job that had committed before it was cancelled has succeeded. */
function settle(result: RunResult, { cancelled, lost, crash, doubt }: ExecutionEnd): RunResult {
  if (wentWell(result.status) || result.status === 'cancelled') return result;
  const silent = result.status === 'running';
  if (cancelled) return { ...result, status: 'cancelled', error: null };
  if (lost) return { ...result, status: 'failed', error: failureOf(lost) };
  if (!silent) return result;
  if (crash) return { ...result, status: 'failed', error: crash.failure };
  const message = doubt ?? 'The script ended without saying how it went. Read its log, and check its destinations.';
  return { ...result, status: 'unknown', error: { kind: 'cluster', message } };
}
