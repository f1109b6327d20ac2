import path from 'node:path';
import type { Cluster } from '../../core/clusters/clusters';
import type { ComparisonOutcome, DataOptions } from '../../core/diff/comparison';
import { diffJobs, type JobDiff } from '../../core/diff/job-diff';
import { maskComparison } from '../../core/diff/mask-comparison';
import type { Lease } from '../clusters/lease';
import type { JobRequest } from '../jobs/prepare';
import { failedResult } from '../jobs/run-script';
import type { Observer } from '../system/observer';
import { compareData } from './compare-data';
import { loadVersions } from './versions';

/** A change of these shows in a destination's rows, or cannot matter to them. */
const SEEN_IN_ROWS = ['input', 'columns', 'label', 'comment'];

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
    const rows = request.data ? await compareData(leaseOf, versions, request, observer) : null;
    if (rows === 'cancelled') return { status: rows };
    const diff = diffJobs(before, after);
    const data = rows?.map((each) => ({ ...each, writeChanges: writeChangesOf(diff, each.node) })) ?? null;
    const comparison = { ref: request.ref, commit, missing, diff, data };
    return {
      status: 'succeeded',
      comparison: request.unmasked ? comparison : maskComparison(comparison, before, after),
    };
  } catch (error) {
    return { status: 'failed', error: failedResult(error).error };
  }
}

function writeChangesOf({ nodes }: JobDiff, destination: string): string[] {
  const fields = nodes.find(({ node }) => node.id === destination)?.fields ?? [];
  return [...new Set(fields.flatMap(({ path }) => path.slice(0, 1)))].filter((key) => !SEEN_IN_ROWS.includes(key));
}
