/** Where a table's column comes from, and all that it feeds, across files. */
import { ancestorsOf, ColumnFlow, type ColumnsByNode } from '../analysis/columns/lineage';
import type { Column, ColumnAnalysis } from '../analysis/columns/model';
import type { JobNode } from '../model/job';
import type { Use } from './links';
import type { TableColumn } from './misses';
import { trailEndAt } from './outputs';
import type { NodeRef } from './project-graph';
import type { ProjectIndex } from './project-index';
import { nodeInWords, writerIn, type Unit } from './units';

export interface ColumnRef extends NodeRef {
  /** Its name as it leaves that node. */
  column: string;
}

export interface ColumnLineage {
  /** The nearest first, starting with the nodes that write the table. */
  upstream: ColumnRef[];
  downstream: ColumnRef[];
  /** Every table's column on the way, and the one asked for. */
  tables: TableColumn[];
  /** Where it cannot be followed further, as sentences. */
  trailEnds: string[];
}

/** `start.table` is a table's key. */
export function columnLineage(index: ProjectIndex, start: TableColumn): ColumnLineage {
  const trail = new Trail(index);
  const upstream = trail.follow(start, (each, next) => trail.above(each, next));
  const downstream = trail.follow(start, (each, next) => trail.below(each, next));
  return { upstream, downstream, tables: [...trail.tables.values()], trailEnds: [...trail.ends] };
}

type Next = (found: TableColumn) => void;

const keyOf = ({ table, column }: TableColumn): string => `${table} ${column.toLowerCase()}`;

class Trail {
  readonly tables = new Map<string, TableColumn>();
  readonly ends = new Set<string>();

  constructor(private readonly index: ProjectIndex) {}

  follow(start: TableColumn, step: (each: TableColumn, next: Next) => ColumnRef[]): ColumnRef[] {
    const reached = new Map([[keyOf(start), start]]);
    const refs = new Map<string, ColumnRef>();
    // The map grows while it is walked.
    for (const [key, each] of reached) {
      this.tables.set(key, each);
      for (const ref of step(each, (found) => reached.has(keyOf(found)) || reached.set(keyOf(found), found)))
        refs.set(JSON.stringify(ref), ref);
    }
    return [...refs.values()];
  }

  above({ table, column }: TableColumn, next: Next): ColumnRef[] {
    return this.index.links.writersOf(table).flatMap((use) => {
      const { unit, analysis, node, output } = this.open(use) ?? {};
      if (!unit || !analysis || !node || !output) return [];
      const own = output.filter(({ key }) => key === column.toLowerCase());
      const trailEnd = this.index.summaryOf(unit.id)?.outputs.get(node.id)?.trailEnd;
      if (own.length === 0 && trailEnd) this.ends.add(trailEnd);
      const found = new ColumnFlow(analysis).upstream(node, own);
      for (const [at, columns] of found) {
        const reads = this.index.links.readsOf(unit.id).filter((read) => read.node === at.id);
        for (const { origin, name } of reads.length > 0 ? [...columns].flatMap(ancestorsOf) : []) {
          if (origin.node !== at) continue;
          if (origin.table) next({ table: origin.table.key, column: name });
          else if (isRead(at, origin.path[0])) for (const { place } of reads) next({ table: place.key, column: name });
        }
        if (at.type === 'python') this.ends.add(hiddenAt(unit, at.id));
      }
      return refsOf(unit, found);
    });
  }

  below({ table, column }: TableColumn, next: Next): ColumnRef[] {
    return this.index.links.readersOf(table).flatMap((use) => {
      const { unit, analysis, node, output } = this.open(use) ?? {};
      if (!unit || !analysis || !node || !output) return [];
      if (use.isHidden) this.ends.add(unit.kind === 'notebook' ? trailEndAt(unit, node) : hiddenAt(unit, node.id));
      const isIt = ({ key, origin }: Column): boolean =>
        key === column.toLowerCase() &&
        origin.node === node &&
        (origin.table?.key === table || isRead(node, origin.path[0]));
      const flow = new ColumnFlow(analysis);
      const found = flow.downstream(
        node,
        output.filter((own) => ancestorsOf(own).some(isIt)),
      );
      for (const [at, columns] of found) {
        for (const { place } of this.index.links.writesOf(unit.id).filter((write) => write.node === at.id))
          for (const { name } of columns) next({ table: place.key, column: name });
        for (const { id, type } of flow.graph.consumersOf(at)) if (type === 'python') this.ends.add(hiddenAt(unit, id));
      }
      return refsOf(unit, found);
    });
  }

  private open(
    use: Use,
  ): { unit: Unit; analysis: ColumnAnalysis; node?: JobNode; output?: readonly Column[] } | undefined {
    const unit = this.index.unit(use.unit);
    if (!unit) return undefined;
    const analysis = this.index.analyse(unit);
    const node = unit.job.nodes.find(({ id }) => id === use.node);
    const writer = writerIn(unit, use.node);
    return { unit, analysis, node, output: writer && analysis.nodes.get(writer)?.output.columns };
  }
}

/** Unlike one that the source adds, as `file_column` does. */
const isRead = ({ type }: JobNode, field: unknown): boolean =>
  type === 'source' && (field === 'path' || field === 'schema');

const hiddenAt = (unit: Unit, node: string): string =>
  `The trail ends at ${nodeInWords(unit, node)}: its code hides what becomes of the columns.`;

function refsOf({ file }: Unit, found: ColumnsByNode): ColumnRef[] {
  return [...found].flatMap(([{ id, includedBy }, columns]) =>
    [...columns].map(({ name }) => ({ file, node: includedBy ?? id, column: name })),
  );
}
