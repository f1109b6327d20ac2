/** Where a job's rows are one batch of an incremental source, and not all of the data. */
import { isMuted } from '../../analysis/muted';
import { incrementOf } from '../../catalog/io/incremental';
import { joinKind } from '../../catalog/transforms/join';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';

/** Whether a node may give rows that its main input lacks, such as those that earlier runs stored. */
export function mayAddRows(node: JobNode): boolean {
  if (isMuted(node)) return false;
  if (node.type === 'join') return ['right', 'full'].includes(joinKind(node.values));
  return ['union', 'concat', 'sql', 'python'].includes(node.type);
}

/** The incremental source of whose batch alone a node's rows are made, where that is certain. */
export function batchAt(graph: Graph, node: JobNode | undefined): JobNode | undefined {
  const [source, ...transforms] = node ? graph.mainChain(node) : [];
  return source && incrementOf(source) && !isMuted(source) && !transforms.some(mayAddRows) ? source : undefined;
}
