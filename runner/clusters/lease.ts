import type { Cluster } from '../../core/clusters/clusters';
import { withJarAdvice } from '../../core/clusters/explain';
import { NO_JOB_SETTINGS, type JobSettings } from '../../core/clusters/job-settings';
import type { Script } from '../../core/codegen/script';
import { eventText } from '../../core/run/event-text';
import { EVENT_PREFIX, runEvent } from '../../core/run/events';
import { failureOf, type RunFailure } from '../../core/run/failure';
import type { ParamValues } from '../../core/run/record';
import { NEW_RESULT, wentWell, withUpdate, type RunResult, type RunUpdate } from '../../core/run/result';
import { secretNamesIn, type Secrets } from '../config/secrets';
import type { Settings } from '../config/settings';
import type { Observer } from '../system/observer';
import { basePathOf } from '../config/addresses';
import type { Execution, ExecutionEnd } from '../execution/execution';
import { NOT_EPHEMERAL, type Released, type EphemeralCluster } from './ephemeral-cluster';

export interface ScriptOptions {
  /** What the cluster lists it as. */
  name?: string;
  /** Where the script is taken to lie, and so where its relative paths start unless the cluster has a base path. */
  folder?: string;
  params?: ParamValues;
  /** The secret parameters that were given a value, here or in `args`. */
  secretParams?: string[];
  jobSettings?: JobSettings;
  /** More of the script's options, such as `--check`. */
  args?: string[];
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
  private released: Promise<Released> | undefined;

  constructor(
    readonly cluster: Cluster,
    readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly executor: Executor,
    /** Absent where the cluster is known to be up. */
    private readonly ephemeral: EphemeralCluster | undefined,
  ) {}

  async run(script: Script, options: ScriptOptions = {}, outer: Observer = {}): Promise<RunResult> {
    const { cluster, secrets, settings } = this;
    let result = NEW_RESULT;
    const onUpdate = (update: RunUpdate): void => {
      const safe = secrets.hideIn(update);
      result = withUpdate(result, safe);
      outer.onUpdate?.(safe);
      const text = eventText(safe);
      if (text) outer.onUpdate?.({ type: 'log', text });
    };
    const observer = { signal: outer.signal, onUpdate };
    let end: ExecutionEnd;
    try {
      observer.signal?.throwIfAborted();
      secrets.environment([...script.environment, ...secretNamesIn(JSON.stringify(cluster.profile))]);
      secrets.learnParams(options.params ?? {});
      const basePath = basePathOf(cluster, secrets);
      const args = [
        '--events',
        ...(basePath === undefined ? [] : [`--base-path=${basePath}`]),
        ...(options.args ?? []),
      ];
      await (this.started ??= this.ephemeral?.start(observer));
      const onLine = (line: string): void => onUpdate(parseLine(line));
      const { name = 'Jobgraph', folder = '/', params = {}, jobSettings = NO_JOB_SETTINGS } = options;
      const request = { script, name, folder, args, params, jobSettings, secretParams: options.secretParams };
      end = await this.executor.execute({ ...request, cluster, secrets, settings, observer, onLine });
    } catch (error) {
      const cancelled = observer.signal?.aborted || (error instanceof Error && error.name === 'AbortError');
      end = cancelled ? { cancelled } : { lost: error };
    }
    const settled = settle(result, end);
    return secrets.hideIn({
      ...settled,
      error: settled.error && withJarAdvice(settled.error, cluster, script.packages.spark4),
    });
  }

  release(observer: Observer = {}): Promise<Released> {
    const onUpdate = (update: RunUpdate): void => observer.onUpdate?.(this.secrets.hideIn(update));
    // Cancelling a run must not cancel the command that stops its cluster.
    return (this.released ??= this.stop({ onUpdate }));
  }

  private async stop(observer: Observer): Promise<Released> {
    await this.started?.catch(() => undefined);
    await this.executor.close();
    return this.secrets.hideIn((await this.ephemeral?.stop(observer)) ?? NOT_EPHEMERAL);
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
  if (lost) return { ...result, status: 'failed', error: withChanges(failureOf(lost), result) };
  if (!silent) return result;
  if (crash) return { ...result, status: 'failed', error: withChanges(crash.failure, result) };
  const message = doubt ?? 'The script ended without saying how it went. Read its log, and check its destinations.';
  return { ...result, status: 'unknown', error: { kind: 'cluster', message } };
}

/** Whoever runs it again must know which writes that repeats. */
function withChanges(failure: RunFailure, { error, written }: RunResult): RunFailure {
  if (written.length === 0) return failure;
  const ofScript = /^Written: .*/m.exec(error?.message ?? '')?.[0];
  const changes = ofScript ?? `Written: ${written.map(({ path }) => path).join(', ')}.`;
  return { ...failure, message: `${failure.message}\n${changes}` };
}
