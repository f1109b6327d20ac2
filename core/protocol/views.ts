/** The messages of the pages that show and do not edit: a comparison, and the workspace's lineage. */
import { z } from 'zod';
import type { ComparisonOutcome } from '../diff/comparison';
import { canvasNotice, canvasRequest, noParams } from './canvas';

export const COMPARE_VIEW = 'jobgraph.compare';

/** What the page shows may have changed, so it should ask again. */
export const outdatedNotice = canvasNotice<object>('view/outdated');

export const comparisonRequest = canvasRequest<{ name: string; ref: string; outcome: ComparisonOutcome }>()(
  'compare/load',
  noParams,
);

export interface RowsAnswer {
  outcome: ComparisonOutcome;
  /** Such as `on local with day=2026-01-31`. */
  basis: string;
}

export const compareRowsRequest = canvasRequest<RowsAnswer>()(
  'compare/rows',
  z.object({ keys: z.record(z.string(), z.array(z.string())), force: z.boolean() }),
);

export const cancelRowsRequest = canvasRequest()('compare/cancel', noParams);

/** What Spark is doing before it gets to the rows. Empty once it has. */
export const rowsActivityNotice = canvasNotice<{ activity: string }>('compare/activity');

export const pickRefRequest = canvasRequest()('compare/pickRef', noParams);

/** Opens the job's canvas at a node, or with none at its settings. */
export const openComparedRequest = canvasRequest()('compare/open', z.object({ node: z.string().optional() }));
