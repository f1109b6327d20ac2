import { delta } from '../core/catalog/formats/tables';
import type { Cluster } from '../core/clusters/clusters';
import type { ComparisonOutcome } from '../core/diff/comparison';
import { isPipelineFile } from '../core/pipeline/model/pipeline';
import { failureOf } from '../core/run/failure';
import type { StateOutcome } from '../core/run/load-state';
import type { PreviewOutcome } from '../core/run/preview';
import type { RunRecord } from '../core/run/record';
import type { DoctorFinding, Outcome, SessionInfo } from '../core/run/sessions';
import type { SuggestOutcome } from '../core/suggest/suggest-rules';
import type { TraceOutcome } from '../core/trace/trace';
import { ClusterPool, type LeaseOptions } from './clusters/cluster-pool';
import { findCluster } from './config/find-clusters';
import type { Lease } from './clusters/lease';
import { probe } from './clusters/probe';
import { compareJob, type CompareRequest } from './diff/compare-job';
import { jobState, type StateRequest } from './jobs/job-state';
import { learnSchemas, type SchemaInference } from './jobs/learn-schemas';
import type { JobRequest } from './jobs/prepare';
import { previewJob, type PreviewRequest } from './jobs/preview-job';
import { runJob, type RunRequest, type RunObserver } from './jobs/run-job';
import { suggestForJob, type SuggestRequest } from './jobs/suggest-job';
import { traceJob, type TraceRequest } from './jobs/trace-job';
import { pipelineState } from './pipelines/pipeline-state';
import { previewTable } from './pipelines/preview-table';
import { runPipeline, type PipelineRequest, type PipelineObserver } from './pipelines/run-pipeline';
import type { LocalStart } from './sessions/session-plan';
import { withDefaults, type RunnerSettings, type Settings } from './config/settings';
import { runDoctor } from './setup/doctor';
import { eitherSignal, type Observer } from './system/observer';
import { SHUTDOWN } from './system/shutdown';

export interface RunnerOptions extends RunnerSettings {
  local?: LocalStart;
  onSessionsChanged?: (sessions: SessionInfo[]) => void;
}

/**
 * All that starts a process, for the command line and the language server alike. Making one starts nothing. No method
 * rejects: a failure is a result, with a message for the user. Cancel through the observer's signal.
 */
export class Runner {
  private settings: Settings;
  private readonly pool: ClusterPool;
  private readonly closing = new AbortController();
  private readonly working = new Set<Promise<unknown>>();

  constructor({ local = {}, onSessionsChanged, ...settings }: RunnerOptions = {}) {
    this.settings = withDefaults(settings);
    this.pool = new ClusterPool(local, () => onSessionsChanged?.(this.sessions()));
  }

  /** A warm session that these settings outdate restarts when it is next used. */
  configure(settings: RunnerSettings): void {
    this.settings = withDefaults(settings);
  }

  /** Runs or checks a job, and records that in the history. */
  run(request: RunRequest, observer: RunObserver = {}): Promise<RunRecord> {
    return this.track(observer, (tracked) => runJob(this.leaseFactory(request), request, tracked));
  }

  /** Runs a pipeline, or a part of one, and records that in the history. */
  runPipeline(request: PipelineRequest, observer: PipelineObserver = {}): Promise<RunRecord> {
    const { secrets } = request;
    return this.track(observer, (tracked) =>
      runPipeline((cluster, use) => this.lease(cluster, { secrets, use }), request, tracked),
    );
  }

  /** Writes nothing but the schemas that it learns on the way. Of a pipeline, it shows a table. */
  preview(request: PreviewRequest, observer: Observer = {}): Promise<PreviewOutcome> {
    const preview = isPipelineFile(request.file) ? previewTable : previewJob;
    return this.track(observer, (tracked) => preview(this.leaseFactory(request), request, tracked));
  }

  /** Compares a job with its version at a git ref. It writes nothing, and starts Spark only for `data`. */
  compare(request: CompareRequest, observer: Observer = {}): Promise<ComparisonOutcome> {
    return this.track(observer, (tracked) => compareJob(this.leaseFactory(request), request, tracked));
  }

  /** Tells, sets or clears what the incremental sources of a job or a pipeline have loaded. */
  state(request: StateRequest, observer: Observer = {}): Promise<StateOutcome> {
    const { secrets } = request;
    return this.track(observer, (tracked) =>
      isPipelineFile(request.file)
        ? pipelineState((cluster, use) => this.lease(cluster, { secrets, use }), request, tracked)
        : jobState(this.leaseFactory(request), request, tracked),
    );
  }

  /** Follows some rows through a job, and writes nothing. */
  trace(request: TraceRequest, observer: Observer = {}): Promise<TraceOutcome> {
    return this.track(observer, (tracked) => traceJob(this.leaseFactory(request), request, tracked));
  }

  /** Finds rules that all the rows at a node keep, and writes nothing. */
  suggest(request: SuggestRequest, observer: Observer = {}): Promise<SuggestOutcome> {
    return this.track(observer, (tracked) => suggestForJob(this.leaseFactory(request), request, tracked));
  }

  /** Has Spark analyse every node that has no error, and caches their columns for `readLearnedSchemas`. */
  learnSchemas(request: JobRequest, observer: Observer = {}): Promise<SchemaInference> {
    return this.track(observer, (tracked) => learnSchemas(this.leaseFactory(request), request, tracked));
  }

  /** Has a cluster compute one row. Its session stays warm, so this also starts one ahead of need. */
  testCluster(
    folder: string,
    request: Pick<JobRequest, 'cluster' | 'secrets'> = {},
    observer: Observer = {},
  ): Promise<Outcome> {
    return this.track(observer, (tracked) =>
      findCluster(folder, request.cluster).then(
        (cluster) => probe(this.leaseFactory(request)(cluster), tracked),
        (error: unknown) => ({ status: 'failed', error: failureOf(error) }),
      ),
    );
  }

  /** Installs the embedded Spark and Delta Lake, and proves that they start. */
  setup(observer: Observer = {}): Promise<Outcome> {
    const lease = this.lease({ name: 'local', profile: { type: 'local' }, folder: this.settings.cacheFolder });
    const needs = { packages: delta.packages, startConfigs: delta.startConfigs };
    return this.track(observer, (tracked) => probe(lease, tracked, needs));
  }

  doctor(folder: string): Promise<DoctorFinding[]> {
    return runDoctor(this.settings, folder);
  }

  /** The layer below jobs: holds a cluster for any scripts. The caller must release it. */
  lease(cluster: Cluster, options: LeaseOptions = {}): Lease {
    return this.pool.lease(cluster, this.settings, options);
  }

  sessions(): SessionInfo[] {
    return this.pool.sessions();
  }

  /** Ends every session, and cancels what runs in them. */
  stopSessions(): Promise<void> {
    return this.pool.stop();
  }

  /** Interrupts all work, waits for it to be recorded and its clusters stopped, and ends every session. */
  async dispose(): Promise<void> {
    this.closing.abort(SHUTDOWN);
    await Promise.allSettled(this.working);
    await this.pool.stop();
  }

  private leaseFactory({ secrets }: Pick<JobRequest, 'secrets'>): (cluster: Cluster) => Lease {
    return (cluster) => this.lease(cluster, { secrets });
  }

  private track<W extends Observer, T>(observer: W, work: (observer: W) => Promise<T>): Promise<T> {
    const signal = eitherSignal(this.closing.signal, observer.signal);
    const working = work({ ...observer, signal }).finally(() => this.working.delete(working));
    this.working.add(working);
    return working;
  }
}
