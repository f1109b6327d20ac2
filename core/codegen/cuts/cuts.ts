/** Where a script cuts Spark's plan, so that the time to plan a deep job grows no faster than the job. */
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { asList, asObject } from '../../syntax/json';
import { call, type Python } from '../../syntax/python';
import { arranges, betweenSortAndLimit, chainBack, hidingUsedColumns } from './dependencies';
import { expressionsToCut } from './expressions';
import { forksToCut } from './forks';
import { effectsOf } from './node-facts';

export interface Cut {
  /** Says why, in the script. */
  comment: string;
  /** Whether its rows are computed once, whoever reads them. */
  fixesRows: boolean;
  python(rows: string): Python;
}

const BARRIER: Cut = {
  comment: 'Spark would write out every step before this in each condition after it.',
  fixesRows: false,
  python: (rows) => call('jg.stop_pushdown', [rows]),
};

/** By link. */
export function findCuts(graph: Graph, inspection: { columnsOnly?: boolean } | undefined): Map<string, Cut> {
  const [keepsOrder, keepsColumns] = [outside(graph, betweenSortAndLimit), outside(graph, hidingUsedColumns)];
  const forks = forksToCut(graph, (link) => keepsOrder(link) && keepsColumns(link));
  // Even where only columns are wanted, these nodes find theirs in the rows.
  const readers = graph.order.filter((node) => pivotsFreely(node) || (inspection && node.type === 'collect'));
  const read = new Set(graph.upstreamOf(readers));

  const checkpointAt = (node: JobNode): Cut => ({
    comment: 'Spark would plan all before this again for each branch after it.',
    fixesRows: true,
    python: (rows) =>
      call('jg.cut_plan', ['run', inspection?.columnsOnly && !read.has(node) ? `${rows}.limit(0)` : rows], {
        arranged: chainBack(graph, node).some(arranges) ? 'True' : undefined,
        decides_columns: !inspection && read.has(node) ? 'True' : undefined,
      }),
  });
  return new Map([
    ...[...expressionsToCut(graph, forks, keepsOrder)].map((link): [string, Cut] => [link, BARRIER]),
    ...[...forks].map((link): [string, Cut] => [link, checkpointAt(graph.from(link) as JobNode)]),
  ]);
}

/** Tests that a link comes from none of some nodes, which are found only if a job gives cause to ask. */
function outside(graph: Graph, find: (graph: Graph) => Set<JobNode>): (link: string) => boolean {
  let nodes: ReadonlySet<JobNode | undefined> | undefined;
  return (link) => !(nodes ??= find(graph)).has(graph.from(link));
}

const pivotsFreely = (node: JobNode): boolean =>
  effectsOf(node).some(({ kind }) => kind === 'open') && asList(asObject(node.values.pivot).values).length === 0;
