import path from 'node:path';
import { loadingSources } from '../../core/catalog/io/incremental';
import type { Cluster } from '../../core/clusters/clusters';
import { stateOptions } from '../../core/codegen/loads';
import { PlainError } from '../../core/run/failure';
import type { StateEdit, StateOutcome } from '../../core/run/load-state';
import type { RunResult } from '../../core/run/result';
import { listed } from '../../core/text/spelling';
import type { Lease } from '../clusters/lease';
import type { Observer } from '../system/observer';
import { executeJob } from './execute';
import { prepareJob, refuseProblems, type JobRequest } from './prepare';
import { failedResult } from './run-script';

export interface StateRequest extends JobRequest {
  edit?: StateEdit;
  /** Of a pipeline: only this step. */
  step?: string;
}

/** Tells what a job's incremental sources have loaded, after any edit. It reads and writes no rows. */
export async function jobState(
  leaseOf: (cluster: Cluster) => Lease,
  request: StateRequest,
  observer: Observer,
): Promise<StateOutcome> {
  try {
    const job = await prepareJob(request);
    const name = path.basename(job.file);
    if (request.step !== undefined) throw new PlainError('config', `--step is for pipelines, and ${name} is a job.`);
    refuseProblems(job, job.problems, request.force);
    const sources = loadingSources(job.job).map(({ id }) => id);
    refuseUnclearEdit(name, sources, request.edit);
    const lease = leaseOf(job.cluster);
    const result = await executeJob(lease, job, stateOptions(job.job, request.edit), observer);
    const { error } = await lease.release(observer);
    return stateOutcomeOf({ ...result, error: result.error ?? error ?? null }, request.edit);
  } catch (error) {
    return { status: 'failed', error: failedResult(error).error };
  }
}

/** A mark means something of one source alone. */
export function refuseUnclearEdit(subject: string, sources: string[], { source, set }: StateEdit = {}): void {
  const refuse = (message: string): never => {
    throw new PlainError('job', message);
  };
  if (sources.length === 0) refuse(`${subject} has no state, since no source with "incremental" feeds a destination.`);
  if (source !== undefined && !sources.includes(source))
    refuse(`${subject} has no incremental source "${source}". Use ${listed(sources, 'or')}.`);
  if (set?.trim() === '') refuse('The state cannot be set to nothing. Give a mark, now or start.');
  if (set !== undefined && source === undefined && sources.length > 1 && !/^(now|start)$/i.test(set.trim()))
    refuse(`${subject} has several incremental sources. Name one with --source: ${listed(sources, 'or')}.`);
}

export function stateOutcomeOf({ status, error, marks }: RunResult, { source }: StateEdit = {}): StateOutcome {
  if (status === 'cancelled') return { status };
  if (error) return { status: 'failed', error };
  return { status: 'succeeded', marks: marks.filter(({ node }) => node === (source ?? node)) };
}
