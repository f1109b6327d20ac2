/** What the language server tells of the workspace as a whole. It answers once its index is up to date. */
import type { ColumnLineage } from '../project/column-lineage';
import type { ProjectGraph } from '../project/project-graph';

export interface ProjectRequests {
  'jobgraph/projectGraph': { params: Record<string, never>; result: ProjectGraph };
  /** `table` is a key from the graph, or a name such as `bronze.orders`. It fails where that tells no one column. */
  'jobgraph/columnLineage': { params: { table: string; column: string }; result: ColumnLineage };
}

export interface ProjectNotifications {
  /** A job or pipeline was added, changed or removed, so the graph may be another. */
  'jobgraph/projectChanged': Record<string, never>;
}
