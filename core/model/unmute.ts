import { Graph } from './graph';
import type { JobNode } from './job';

export interface Unmuted {
  /** The nodes that are not muted, linked past those that are. */
  active: JobNode[];
  /** The id of the node whose rows come out of this one. */
  standIn(id: string | undefined): string | undefined;
}

export function unmute(nodes: readonly JobNode[]): Unmuted {
  const graph = new Graph(nodes);
  const passedOn = new Map<string | undefined, string | undefined>();
  const standIn = (id: string | undefined): string | undefined => (passedOn.has(id) ? passedOn.get(id) : id);
  for (const node of graph.order) if (node.muted) passedOn.set(node.id, standIn(node.input));
  const active = nodes
    .filter((node) => !node.muted)
    .map((node) => ({ ...node, input: standIn(node.input), with: standIn(node.with) }));
  return { active, standIn };
}
