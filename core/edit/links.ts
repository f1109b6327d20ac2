import { entryOf } from '../catalog/catalog';
import type { Graph } from '../model/graph';
import type { Handle } from '../model/intent';

/** Why `from` cannot feed `handle` of `to`, or undefined if it can. A node of an unknown type takes any link. */
export function linkRefusal(graph: Graph, from: string, to: string, handle: Handle): string | undefined {
  const source = graph.node(from);
  const target = graph.node(to);
  if (!source || !target) return `There is no node "${source ? to : from}".`;
  if (source === target) return 'A node cannot feed itself.';
  if (entryOf(source.type)?.hasOutput === false) return `"${from}" has no output.`;
  if (target.type === 'source') return 'A source reads its own data, so it takes no input.';
  const inputs = entryOf(target.type)?.inputs.length ?? 2;
  if (inputs === 0) return `"${to}" belongs to the whole job, so it takes no link.`;
  if (inputs === 1 && handle === 'with') return `"${to}" has no second input.`;
  if (graph.upstreamOf([source]).includes(target)) return `That would close a cycle: "${to}" already feeds "${from}".`;
  return undefined;
}
