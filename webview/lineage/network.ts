/** The project as one graph, whose vertices are its tables and the jobs and steps between them. */
import { JOB_SUFFIX } from '../../core/model/job';
import type { ColumnLineage } from '../../core/project/column-lineage';
import { unitFinder } from '../../core/project/last-runs';
import type { GraphTable, GraphUnit, NodeRef, ProjectGraph } from '../../core/project/project-graph';
import { flowId } from '../job-state/elements';

/** More than these cannot be read at a zoom that shows them all. */
export const MOST_CARDS = 60;

export type Direction = 'above' | 'below';

export type Vertex = { id: string; name: string } & Record<Direction, string[]> &
  ({ table: GraphTable; unit?: undefined } | { unit: GraphUnit; table?: undefined });

export interface Network {
  vertices: ReadonlyMap<string, Vertex>;
  unitOf(ref: NodeRef): GraphUnit | undefined;
}

export const tableId = (key: string): string => flowId(`table ${key}`);
export const unitId = ({ id }: GraphUnit): string => flowId(`unit ${id}`);
export const nameOf = ({ name }: GraphUnit): string => name.replace(JOB_SUFFIX, '');
export const edgeId = (from: string, to: string): string => `${from}:${to}`;

export function networkOf(graph: ProjectGraph): Network {
  const vertices = new Map<string, Vertex>();
  for (const table of graph.tables) {
    const id = tableId(table.key);
    vertices.set(id, { id, name: table.name, table, above: [], below: [] });
  }
  for (const unit of graph.units) {
    const [id, above, below] = [unitId(unit), unit.reads.map(tableId), unit.writes.map(tableId)];
    vertices.set(id, { id, name: nameOf(unit), unit, above, below });
    for (const table of above) vertices.get(table)?.below.push(id);
    for (const table of below) vertices.get(table)?.above.push(id);
  }
  return { vertices, unitOf: unitFinder(graph) };
}

/** What feeds `centre` and what it feeds, up to `depth` jobs away: the nearest `MOST_CARDS`, from both sides in turn. */
export function neighbourhood(
  { vertices }: Network,
  centre: string,
  depth: number,
  isWithin: (id: string) => boolean = () => true,
): Set<string> {
  const shown = new Set([centre]);
  // A job's own tables are no step away.
  const hops = 2 * depth + (vertices.get(centre)?.unit ? 1 : 0);
  const walks = (['above', 'below'] as const).map((direction) => ({
    direction,
    seen: new Set([centre]),
    front: [centre],
  }));
  for (let hop = 0; hop < hops && walks.some(({ front }) => front.length > 0); hop++) {
    for (const walk of walks) {
      const next = walk.front.flatMap((id) => vertices.get(id)?.[walk.direction] ?? []);
      walk.front = next.filter((id) => isWithin(id) && walk.seen.size < walk.seen.add(id).size);
    }
    const inTurn = walks
      .flatMap(({ front }) => front.map((id, turn) => ({ id, turn })))
      .sort((a, b) => a.turn - b.turn);
    for (const { id } of inTurn) if (shown.size < MOST_CARDS) shown.add(id);
  }
  return shown;
}

/** The place to start in a project too large to draw: its best linked table. */
export function hubOf({ vertices }: Network): string | undefined {
  const links = ({ table, above, below }: Vertex): number => (table ? above.length + below.length : 0);
  return [...vertices.values()].sort((a, b) => links(b) - links(a))[0]?.id;
}

export interface LitPath {
  /** By vertex: the lit columns of a table, in lower case, and none for a job. */
  columns: ReadonlyMap<string, ReadonlySet<string>>;
  edges: ReadonlySet<string>;
}

export function litPath({ vertices, unitOf }: Network, { upstream, downstream, tables }: ColumnLineage): LitPath {
  const columns = new Map<string, Set<string>>();
  const edges = new Set<string>();
  for (const { table, column } of tables)
    columns.set(tableId(table), (columns.get(tableId(table)) ?? new Set<string>()).add(column.toLowerCase()));
  const nodes = new Set([...upstream, ...downstream].map(({ file, node }) => `${file}\n${node}`));
  const litUnits = (refs: NodeRef[] = []): string[] =>
    refs.flatMap((ref) => (nodes.has(`${ref.file}\n${ref.node}`) && unitOf(ref)) || []).map(unitId);
  for (const id of [...columns.keys()]) {
    const { writers, readers } = vertices.get(id)?.table ?? {};
    const [above, below] = [litUnits(writers), litUnits(readers)];
    for (const unit of above) edges.add(edgeId(unit, id));
    for (const unit of below) edges.add(edgeId(id, unit));
    for (const unit of [...above, ...below]) columns.set(unit, new Set());
  }
  return { columns, edges };
}
