/** The one record of what is selected. What React Flow, the inspector and the toolbars show is derived from it. */
export interface Selection {
  /** The ids of nodes, or of a pipeline's steps. */
  nodes: readonly string[];
  /** The ids of links. Empty while a node is selected. */
  links: readonly string[];
  /** Changes when something else is selected, but not when what is selected is renamed. */
  key: number;
}

export const NO_SELECTION: Selection = { nodes: [], links: [], key: 0 };

/** A node or a step. */
interface Item {
  id: string;
  type: string;
}

/** Keeps its identity where nothing changes. */
export function selecting(last: Selection, nodes: readonly string[], links: readonly string[] = []): Selection {
  return areSame(last.nodes, nodes) && areSame(last.links, links) ? last : { nodes, links, key: last.key + 1 };
}

/** After a change to the file, made here, by an undo or in the text: what is gone is dropped, and renames are followed. */
export function selectionAfter(last: Selection, before: readonly Item[], now: readonly Item[]): Selection {
  const [idsBefore, idsNow] = [new Set(before.map(({ id }) => id)), new Set(now.map(({ id }) => id))];
  const nodes = last.nodes.flatMap((id) => {
    if (idsNow.has(id)) return [id];
    const place = before.length === now.length ? before.findIndex((item) => item.id === id) : -1;
    const successor = now[place];
    return successor && successor.type === before[place]?.type && !idsBefore.has(successor.id) ? [successor.id] : [];
  });
  if (areSame(last.nodes, nodes)) return last;
  return nodes.length === last.nodes.length ? { ...last, nodes } : selecting(last, nodes);
}

export function areSame<Value>(one: readonly Value[], other: readonly Value[]): boolean {
  return one.length === other.length && one.every((value, index) => value === other[index]);
}
