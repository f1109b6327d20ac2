import { entryOf } from '../catalog/catalog';
import type { Graph } from '../model/graph';
import { hasOutput, hasPort, inputPortsOf } from '../catalog/ports';
import type { Handle } from '../model/links';

/** Why the link `from` cannot feed `handle` of `to`, or undefined if it can. A node of an unknown type takes any link. */
export function linkRefusal(graph: Graph, from: string, to: string, handle: Handle): string | undefined {
  const output = graph.output(from);
  const target = graph.node(to);
  if (!output || !target) return `There is no node "${output ? to : from}".`;
  const { node: source, port } = output;
  if (source === target) return 'A node cannot feed itself.';
  if (!hasOutput(source.type)) return `"${source.id}" has no output.`;
  if (!hasPort(source.type, port)) return `"${source.id}" has no port "${port}".`;
  if (target.type === 'source') return 'A source reads its own data, so it takes no input.';
  const ports = inputPortsOf(target).filter(({ need }) => need !== 'stray');
  if (ports.length === 0) return `"${to}" belongs to the whole job, so it takes no link.`;
  if (entryOf(target.type) && !ports.some((each) => each.handle === handle))
    return `"${to}" has no ${handle === 'with' ? 'second input' : `input "${handle}"`}.`;
  if (graph.upstreamOf([source]).includes(target))
    return `That would close a cycle: "${to}" already feeds "${source.id}".`;
  return undefined;
}

/** Why a node cannot have this id: a link to a port would lead to it, as a whole id wins. */
export function captureRefusal(graph: Graph, id: string): string | undefined {
  const output = graph.output(id);
  const isLinked = output?.port !== undefined && graph.edgesFrom(output.node).some(({ from }) => from === id);
  return isLinked ? `"${id}" is the link to a port of "${output.node.id}". Choose a different id.` : undefined;
}
