import { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import { placeholderNames } from '../syntax/placeholders';
import type { LintedJob } from './lint-job';
import { isMuted } from '../analysis/muted';
import type { Problem } from './framework/problem';
import { Variables } from '../analysis/variables';
import { isQualityDestination, judgesOf } from '../model/judges';
import { mainLinkOf } from '../model/links';

/** These say that the job is unfinished or cannot write, which no preview minds. */
const NOT_FOR_PREVIEWS = new Set([
  'no-destination',
  'rule-placement',
  'union-side-chain',
  'merge-keys',
  'merge-format',
  'merge-condition-order',
  'unmarked-rows',
  'read-only-format',
  'overwrites-source',
  'increment-replaces',
]);

/** The problems that matter to a preview of one output: the file's own, and those of the nodes that feed it. */
export function upstreamProblems({ job, problems }: LintedJob, link: string): Problem[] {
  const graph = new Graph(job.nodes);
  const variables = new Variables(graph);
  const feeding = new Set<JobNode>(job.nodes.filter(({ id }) => id === graph.from(link)?.id));
  for (const node of [...feeding].filter(({ type }) => isQualityDestination(type))) {
    for (const judge of judgesOf(graph, node)) feeding.add(judge);
  }
  // The set grows while it is walked.
  for (const node of feeding) {
    const inputs = isMuted(node)
      ? [graph.from(mainLinkOf(node)?.from)]
      : [...graph.inputsOf(node), ...collectorsUsedBy(node, variables)];
    for (const input of inputs) if (input) feeding.add(input);
  }
  const ids = new Set([...feeding].map(({ id, includedBy }) => includedBy ?? id));
  return problems.filter(({ code, node, path }) => {
    const isDeadEnd = code === 'orphan' && path.length === 0;
    if (isDeadEnd || NOT_FOR_PREVIEWS.has(code)) return false;
    // A node without an id feeds nothing.
    return node === undefined ? path[0] !== 'nodes' || path.length < 2 : ids.has(node);
  });
}

function collectorsUsedBy(node: JobNode, variables: Variables): (JobNode | undefined)[] {
  return placeholderNames(JSON.stringify(node.values), 'variable').map((name) => variables.collectorAt(name, node));
}
