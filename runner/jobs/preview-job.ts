import type { Cluster } from '../../core/clusters/clusters';
import type { LearnedSchemas } from '../../core/columns/model';
import type { RunFailure } from '../../core/run/failure';
import type { PreviewOutcome } from '../../core/run/preview';
import type { Lease } from '../clusters/lease';
import type { Watch } from '../watch';
import type { JobRequest } from './prepare';

export interface PreviewRequest extends JobRequest {
  node: string;
  limit?: number;
  /** Where the node needs all of a large source, as a total does, reads only its first rows. The preview says so. */
  sample?: boolean;
}

export interface Learning {
  schemas: LearnedSchemas;
  /** Why some nodes, or all, have no schema. */
  error: RunFailure | null;
}

const error = { kind: 'setup', message: 'This build has no compiler.' } as const;

export async function previewJob(
  _leaseOf: (cluster: Cluster) => Lease,
  _request: PreviewRequest,
  _watch: Watch,
): Promise<PreviewOutcome> {
  return { status: 'failed', error };
}

export async function learnSchemas(
  _leaseOf: (cluster: Cluster) => Lease,
  _request: JobRequest,
  _watch: Watch,
): Promise<Learning> {
  return { schemas: new Map(), error };
}
