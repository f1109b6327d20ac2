import type { ColumnAnalysis, NodeColumns } from '../../analysis/columns/model';
import { STRUCTURE_KEYS } from '../../catalog/catalog';
import { Graph } from '../../model/graph';
import type { Job, JobNode } from '../../model/job';
import { unmute } from '../../model/unmute';
import type { JsonObject } from '../../syntax/json';

/** What the parts of one export share: the job, and what they have to say of its nodes. */
export class Translation {
  /** Linked past its muted nodes. */
  readonly graph: Graph;
  readonly refusals = new Set<string>();
  readonly notes = new Set<string>();
  private readonly columns: Map<string, NodeColumns>;

  constructor(
    readonly job: Job,
    analysis: ColumnAnalysis,
  ) {
    this.graph = new Graph(unmute(job.nodes).active);
    this.columns = new Map([...analysis.nodes].map(([{ id }, columns]) => [id, columns]));
  }

  columnsOf({ id }: JobNode): NodeColumns | undefined {
    return this.columns.get(id);
  }

  /** Sparquet would fail, or write other rows. */
  refuse({ id }: Pick<JobNode, 'id'>, reason: string): void {
    this.refusals.add(`${id}: ${reason}`);
  }

  /** Only some data would show a difference. */
  note({ id }: Pick<JobNode, 'id'>, message: string): void {
    this.notes.add(`${id}: ${message}`);
  }
}

const CANVAS_KEYS = [...STRUCTURE_KEYS, 'label', 'comment', 'muted'];

export const ownValues = (values: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(values).filter(([key]) => !CANVAS_KEYS.includes(key)));
