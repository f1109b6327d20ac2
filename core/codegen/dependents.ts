/** Which overwrites and snapshots must be refused when a node gives no rows. */
import { entryOf } from '../catalog/catalog';
import { modeOf } from '../catalog/io/destination';
import { isSnapshot } from '../catalog/io/merge-fields';
import type { InputNeed } from '../metamodel/entry';
import type { Edge, Graph } from '../model/graph';
import type { JobNode } from '../model/job';

export const takesSnapshot = ({ values }: JobNode): boolean =>
  isSnapshot(values, modeOf(values)) && !values.allow_empty;

export const replaces = (node: JobNode): boolean => modeOf(node.values) === 'overwrite' || takesSnapshot(node);

/** The ids of the outputs that need the node's rows, and of those that may. `quarantines` copy valid rows. */
export function dependentsOf(
  node: JobNode,
  graph: Graph,
  quarantines: JobNode[],
  isWanted: (output: JobNode) => boolean,
): Record<'sure' | 'unsure', string[]> {
  const overwrites = (needs: InputNeed[]): string[] => {
    const reached = new Set([node]);
    for (const next of reached) {
      for (const edge of graph.edgesFrom(next)) {
        const isOtherPort = next === node && edge.source.port !== undefined;
        if (!isOtherPort && needs.includes(needOf(edge))) reached.add(edge.to);
      }
    }
    const copies = [...reached].some(({ type }) => type === 'rule') ? quarantines : [];
    return [...graph.destinations.filter((destination) => reached.has(destination)), ...copies]
      .filter(isWanted)
      .map(({ id }) => id);
  };
  const sure = overwrites(['needed']);
  return { sure, unsure: overwrites(['needed', 'unknown']).filter((id) => !sure.includes(id)) };
}

function needOf({ to, handle }: Edge): InputNeed {
  const entry = entryOf(to.type);
  if (handle === 'input') return 'needed';
  // What a rule looks values up in gives no rows. If it makes every row invalid, that is refused in its turn.
  return entry?.inspectsRows ? 'optional' : (entry?.otherInputs?.(to.values) ?? 'unknown');
}
