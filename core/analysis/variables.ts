import type { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import { asText } from '../syntax/json';
import { isMuted } from './muted';

export const variableOf = (node: JobNode): string => (node.type === 'collect' ? asText(node.values.as) : '');

/** Which `collect` gives a `{{variable}}` its values at each node: the last one evaluated before it. */
export class Variables {
  private readonly turn: Map<JobNode, number>;
  private readonly byName = new Map<string, JobNode[]>();

  constructor(graph: Graph) {
    this.turn = new Map(graph.order.map((node, turn) => [node, turn]));
    for (const node of graph.order) {
      const name = variableOf(node);
      if (name !== '') this.byName.set(name, [...this.collectors(name), node]);
    }
  }

  /** Every collect of this name, visible or not, muted or not. */
  collectors(name: string): JobNode[] {
    return this.byName.get(name) ?? [];
  }

  collectorAt(name: string, user: JobNode | undefined): JobNode | undefined {
    const turn = (user && this.turn.get(user)) ?? -1;
    return this.collectors(name).findLast((node) => !isMuted(node) && (this.turn.get(node) ?? turn) < turn);
  }

  visibleAt(user: JobNode | undefined): JobNode[] {
    return [...this.byName.keys()].flatMap((name) => this.collectorAt(name, user) ?? []);
  }
}
