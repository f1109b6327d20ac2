import { Graph } from './graph';
import type { JobNode } from './job';
import { mainLinkOf, relinked } from './links';

export interface Unmuted {
  /** The nodes, linked past those that are muted. A muted node feeds only by its named ports, which are empty. */
  active: JobNode[];
  /** The link that gives the rows of this one. */
  standIn(link: string | undefined): string | undefined;
}

export function unmute(nodes: readonly JobNode[]): Unmuted {
  const passedOn = new Map<string | undefined, string | undefined>();
  const standIn = (link: string | undefined): string | undefined => (passedOn.has(link) ? passedOn.get(link) : link);
  for (const node of new Graph(nodes).order) if (node.muted) passedOn.set(node.id, standIn(mainLinkOf(node)?.from));
  const active = nodes.map((node) =>
    relinked(node, (link) => (node.muted && link !== mainLinkOf(node) ? undefined : standIn(link.from))),
  );
  return { active, standIn };
}
