import type { Graph } from './graph';
import type { JobNode } from './job';

const JUDGES = new Map([
  ['report', ['rule', 'check']],
  ['quarantine_valid', ['rule']],
  ['quarantine_invalid', ['rule']],
]);

/** A report and the quarantines take no link: their rows come of the job's rules. */
export const isQualityDestination = (type: string): boolean => JUDGES.has(type);

/** The nodes whose verdicts make the rows of a quality destination. In a job that writes nothing yet, all count. */
export function judgesOf(graph: Graph, { type }: JobNode): JobNode[] {
  const judge = (node: JobNode): boolean => !node.muted && JUDGES.get(type)?.includes(node.type) === true;
  const live = graph.upstreamOf(graph.destinations).filter(judge);
  return live.length > 0 ? live : graph.order.filter(judge);
}

/** A node, and all that its rows depend on. */
export function nodesBehind(graph: Graph, node: JobNode | undefined): JobNode[] {
  return node ? graph.upstreamOf([...(isQualityDestination(node.type) ? judgesOf(graph, node) : []), node]) : [];
}
