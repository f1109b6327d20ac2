import path from 'node:path';
import type { Cluster } from '../../core/clusters/clusters';
import type { ComparisonOutcome, DataOptions } from '../../core/diff/comparison';
import { diffJobs } from '../../core/diff/job-diff';
import { maskComparison } from '../../core/diff/mask-comparison';
import type { Lease } from '../clusters/lease';
import type { JobRequest } from '../jobs/prepare';
import { failedResult } from '../jobs/run-script';
import type { Observer } from '../system/observer';
import { compareData } from './compare-data';
import { loadVersions } from './versions';

export interface CompareRequest extends JobRequest {
  ref: string;
  /** Also runs both versions, and compares their destinations' rows. */
  data?: DataOptions;
  /** Leaves in the secrets that are written in the files, for the editor in which those are open. */
  unmasked?: boolean;
}

export async function compareJob(
  leaseOf: (cluster: Cluster) => Lease,
  request: CompareRequest,
  observer: Observer,
): Promise<ComparisonOutcome> {
  try {
    const versions = await loadVersions(path.resolve(request.file), request.text, request.ref);
    const { before, after, commit, missing } = versions;
    const data = request.data ? await compareData(leaseOf, versions, request, observer) : null;
    if (data === 'cancelled') return { status: data };
    const comparison = { ref: request.ref, commit, missing, diff: diffJobs(before, after), data };
    return {
      status: 'succeeded',
      comparison: request.unmasked ? comparison : maskComparison(comparison, before, after),
    };
  } catch (error) {
    return { status: 'failed', error: failedResult(error).error };
  }
}
