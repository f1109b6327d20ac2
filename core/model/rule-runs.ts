import { Graph } from './graph';
import type { JobNode } from './job';
import { unmute } from './unmute';

/**
 * The rule boxes among `nodes`, which are in the order of evaluation and linked past muted nodes, as the runs in which
 * they follow each other. Of two boxes after one, the first goes on with its run. `continues` can end a run early.
 */
export function ruleRuns(
  nodes: readonly JobNode[],
  continues: (last: JobNode, next: JobNode) => boolean = () => true,
): JobNode[][] {
  const runs: JobNode[][] = [];
  const endingAt = new Map<string | undefined, JobNode[]>();
  for (const node of nodes.filter(({ type, muted }) => type === 'rule' && !muted)) {
    const open = endingAt.get(node.input);
    const last = open?.at(-1);
    const run = open && last && continues(last, node) ? open : [];
    if (run === open) endingAt.delete(node.input);
    else runs.push(run);
    run.push(node);
    endingAt.set(node.id, run);
  }
  return runs;
}

/** The runs of rule boxes whose rows reach a destination. */
export function liveRuleRuns(nodes: readonly JobNode[]): JobNode[][] {
  const graph = new Graph(unmute(nodes).active);
  return ruleRuns(graph.upstreamOf(graph.destinations));
}
