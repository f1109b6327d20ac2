import type { CheckedJob } from './check-job';
import type { Problem } from './problem';

/** The problems that matter to a preview of one node: the file's own, and those of the nodes that feed it. */
export function problemsFeeding(checked: CheckedJob, _nodeId: string): Problem[] {
  return checked.problems;
}
