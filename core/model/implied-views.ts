import { asText, type JsonObject } from '../syntax/json';
import { tablesRead } from '../syntax/sql/parse';
import { Graph } from './graph';
import type { JobNode } from './job';
import { linked, namedHandle, type Link } from './links';

export const DEFAULT_VIEW = '_df';

/** What a SQL transform's query calls its `input`. */
export const viewNameOf = (values: JsonObject): string => asText(values.view_name) || DEFAULT_VIEW;

/**
 * In a stored job, as in Sparquet, a query may name the view of a SQL transform that is evaluated before it. Each such
 * use becomes a link to that transform's input. A query that has `inputs` sees those alone.
 */
export function withImpliedViews(nodes: JobNode[]): JobNode[] {
  if (nodes.filter(({ type }) => type === 'sql').length < 2) return nodes;
  const graph = new Graph(nodes.map(asWritten));
  const views = new Map<string, Link>();
  const implied = new Map<JobNode | undefined, Link[]>();
  for (const node of graph.order) {
    if (node.type !== 'sql' || node.muted || node.input === undefined) continue;
    const own = viewNameOf(node.values);
    const others = [...views].filter(([name]) => name !== own.toLowerCase() && node.values.inputs === undefined);
    const read = others.length > 0 ? namesRead(asText(node.values.query)) : undefined;
    implied.set(
      node,
      others.filter(([name]) => read?.has(name)).map(([, link]) => link),
    );
    views.set(own.toLowerCase(), { handle: namedHandle(own), from: node.input, implied: true });
  }
  return graph.nodes.map((node) => {
    const links = implied.get(node) ?? [];
    return links.length > 0 ? { ...node, ...linked([...node.links, ...links]) } : node;
  });
}

function asWritten(node: JobNode): JobNode {
  const written = node.links.filter(({ implied }) => !implied);
  return written.length < node.links.length ? { ...node, ...linked(written) } : node;
}

/** Where the parser is not sure, any word may be a view. */
function namesRead(query: string): Set<string> {
  const { tables, certain } = tablesRead(query);
  const names = certain ? tables.flatMap((parts) => (parts.length === 1 ? parts : [])) : query.split(/\W+/);
  return new Set(names.map((name) => name.toLowerCase()));
}
