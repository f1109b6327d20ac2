import { canBeMuted, entryOf } from '../catalog/catalog';
import type { JobNode } from '../model/job';

/** `muted` on a node that cannot be muted is a fault, and silences nothing. */
export function isMuted(node: JobNode): boolean {
  const entry = node.muted ? entryOf(node.type) : undefined;
  return entry !== undefined && canBeMuted(entry);
}
