/** The messages of the pages that show and do not edit: a comparison, and the workspace's lineage. */
import * as z from 'zod';
import type { ComparisonOutcome } from '../diff/comparison';
import type { ColumnLineage } from '../project/column-lineage';
import type { TableRuns } from '../project/last-runs';
import type { ProjectGraph } from '../project/project-graph';
import { canvasNotice, canvasRequest, noParams } from './canvas';

export const COMPARE_VIEW = 'jobgraph.compare';
export const LINEAGE_VIEW = 'jobgraph.lineage';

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

export interface Lineage {
  graph: ProjectGraph;
  /** By the table's key. */
  runs: Record<string, TableRuns>;
  /** The file from which the view was asked for, in the first answer after that. */
  start?: string;
}

export const lineageRequest = canvasRequest<Lineage>()('lineage/load', noParams);

export const trailRequest = canvasRequest<ColumnLineage>()(
  'lineage/trail',
  z.object({ table: z.string(), column: z.string() }),
);

/** Opens one of the graph's jobs or pipelines, at a node or a step. */
export const openNodeRequest = canvasRequest()(
  'lineage/open',
  z.object({ file: z.string(), node: z.string().optional() }),
);

export const openRunRequest = canvasRequest()('lineage/openRun', z.object({ run: z.string() }));
