import { ruleOf } from '../../../core/catalog/rules/rules';
import type { JobNode } from '../../../core/model/job';
import { announce, focusNode, select, type Store } from '../../editor/store';
import { editGraph } from '../../job-state/document';
import type { JobState } from '../../job-state/store';

/** Whether the node is a quarantine that copies rows which a check could route. */
export function copiesRows({ graph }: JobState, { type }: JobNode): boolean {
  return (
    type.startsWith('quarantine_') &&
    graph.nodes.some((node) => node.type === 'rule' && !node.muted && ruleOf(node.values)?.marksRows)
  );
}

export function routeRules(store: Store<JobState>): void {
  const before = store.state.graph;
  if (!editGraph(store, { kind: 'routeRules' })) return;
  const check = store.state.graph.nodes.find(({ id, type }) => type === 'check' && before.node(id)?.type !== type);
  if (!check) return;
  select(store, [check.id]);
  focusNode(store, check.id);
  announce(store, `The rules are now in ${check.id}, and only valid rows go on.`, { visible: true });
}
