import { Graph } from '../../model/graph';
import type { Job, JobNode } from '../../model/job';
import { rewriteLinks } from '../../model/links';
import { asText } from '../../syntax/json';

/** For each node id, a short text that changes with whatever could change the node's columns. */
export function fingerprints(job: Job): Map<string, string> {
  const graph = new Graph(job.nodes);
  const settings = hash(
    JSON.stringify([job.params.map((param) => [param.name, param.type, param.default]), job.configs]),
  );
  const byNode = new Map<JobNode, string>();
  for (const node of graph.order) {
    const { id, label, comment, ...logic } = rewriteLinks(node.values, () => undefined);
    const inputs = graph.edgesInto(node).map(({ handle, source }) => [handle, byNode.get(source.node), source.port]);
    const code = job.python?.get(asText(node.values.file))?.sources ?? [];
    byNode.set(node, hash(JSON.stringify([settings, inputs, logic, ...code])));
  }
  return new Map(job.nodes.toReversed().map((node) => [node.id, byNode.get(node) ?? '']));
}

/** Two 32-bit multiplicative hashes. The platform's digests are asynchronous, and this needs no strength. */
export function hash(text: string): string {
  let first = 0x811c9dc5;
  let second = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    first = Math.imul(first ^ text.charCodeAt(index), 0x01000193);
    second = Math.imul(second ^ text.charCodeAt(index), 0x85ebca6b) ^ (second >>> 15);
  }
  return `${(first >>> 0).toString(36)}-${(second >>> 0).toString(36)}`;
}
