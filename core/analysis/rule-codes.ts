import { expandRule } from '../catalog/rules/rules';
import type { Job, JobNode } from '../model/job';

export interface RuleCode {
  code: string;
  node: JobNode;
  marksRows: boolean;
}

/** The codes of a job's rules. Those of muted rules count, so that muting one raises no problem elsewhere. */
export function ruleCodes(job: Job): RuleCode[] {
  return job.nodes
    .filter(({ type }) => type === 'rule')
    .flatMap((node) => expandRule(node.values).map(({ code, entry }) => ({ code, node, marksRows: entry.marksRows })));
}
