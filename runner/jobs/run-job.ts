import { stat } from 'node:fs/promises';
import path from 'node:path';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import { loadingSources } from '../../core/catalog/io/incremental';
import type { Cluster } from '../../core/clusters/clusters';
import { JOB_SUFFIX } from '../../core/model/job';
import { PlainError } from '../../core/run/failure';
import type { ParamValues, RunRecord } from '../../core/run/record';
import type { RunResult, RunUpdate } from '../../core/run/result';
import { paramsUsedBy } from '../../core/params/job-params';
import { secretParamsOf } from '../../core/params/secret-params';
import type { Lease } from '../clusters/lease';
import { newRecord, Recording, type RunHeading } from '../history/recording';
import { notifyLog, type Observer } from '../system/observer';
import { attributeStop } from '../system/shutdown';
import { executeJob } from './execute';
import { prepareJob, refuseProblems, type JobRequest, type PreparedJob } from './prepare';
import { failedResult } from './run-script';

export interface RunRequest extends JobRequest {
  /** Analyses everything and writes nothing. */
  check?: boolean;
  /** Also collects a few of the rows that broke each rule. */
  samples?: boolean;
  /** Rebuilds what its incremental sources feed, from the start. */
  fullRefresh?: boolean;
}

export interface RunObserver extends Observer {
  /** The run has its place in the history, with the status `running`. */
  onRecorded?: (record: RunRecord) => void;
}

/** Runs a job, from holding its cluster to recording the result. */
export async function runJob(
  leaseOf: (cluster: Cluster) => Lease,
  request: RunRequest,
  observer: RunObserver,
): Promise<RunRecord> {
  const file = path.resolve(request.file);
  const kind = request.check ? 'check' : 'run';
  const heading = {
    kind,
    file,
    name: path.basename(file, JOB_SUFFIX),
    cluster: request.cluster ?? '',
    params: {},
    fullRefresh: request.fullRefresh,
  } as const;
  let job: PreparedJob;
  let recording: Recording;
  let lease: Lease;
  try {
    job = await prepareJob(request);
    lease = leaseOf(job.cluster);
    lease.secrets.learnFrom(job.document.text, JSON.stringify(job.cluster.profile));
    const { params } = lease.secrets.hideIn({ params: { ...job.params, ...job.paramTexts } });
    const named = { ...heading, name: job.job.name || heading.name, cluster: job.cluster.name };
    const record = newRecord({ ...named, params, defaults: defaultsOf(job, params) }, secretParamsOf(job.job));
    recording = await Recording.begin({ ...record, fingerprints: [...fingerprints(job.document.job)] });
  } catch (error) {
    return recordRefusal(heading, error);
  }
  observer.onRecorded?.(recording.record);
  const onUpdate = (update: RunUpdate): void => {
    recording.apply(update);
    observer.onUpdate?.(update);
  };
  const result = await runPrepared(lease, job, request, { signal: observer.signal, onUpdate });
  const { cost, error } = await lease.release({ onUpdate });
  if (error) notifyLog({ onUpdate }, error.message);
  // The job's outcome stands, so that nobody repeats an append because its cluster would not stop.
  return recording.finish({ ...attributeStop(result, observer.signal), cost, warning: error?.message ?? null });
}

function defaultsOf({ job }: PreparedJob, given: ParamValues): ParamValues {
  const used = paramsUsedBy(job);
  const others = job.params.filter(({ name }) => used.has(name) && !Object.hasOwn(given, name));
  return Object.fromEntries(
    others.flatMap(({ name, default: value }) => (value === undefined ? [] : [[name, value]])),
  ) as ParamValues;
}

export function refusalOf(heading: RunHeading, error: unknown): RunRecord {
  return { ...newRecord(heading), ...failedResult(error), endedAt: new Date().toISOString() };
}

/** Records a run that was refused before it could begin. */
export async function recordRefusal(heading: RunHeading, error: unknown): Promise<RunRecord> {
  const record = refusalOf(heading, error);
  try {
    // A mistyped path must not leave a history folder behind.
    return (await stat(record.file)).isFile() ? await (await Recording.begin(record)).finish({}) : record;
  } catch {
    return record;
  }
}

export async function runPrepared(
  lease: Lease,
  job: PreparedJob,
  request: RunRequest,
  observer: Observer,
): Promise<RunResult> {
  try {
    refuseProblems(job, job.problems, request.force);
    if (request.fullRefresh && loadingSources(job.job).length === 0)
      throw new PlainError('job', 'The job has no incremental source, so there is nothing to refresh.');
  } catch (error) {
    return failedResult(error);
  }
  const args = [...(request.check ? ['--check'] : []), ...(request.samples ? ['--samples'] : [])];
  if (request.fullRefresh) args.push('--full-refresh');
  return executeJob(lease, job, { args }, observer);
}
