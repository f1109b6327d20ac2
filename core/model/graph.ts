import type { JobNode } from './job';
import { mainLinkOf, splitLink, type Link } from './links';

/** Where rows leave a node. Those that go on have no `port`. */
export interface Output {
  node: JobNode;
  port: string | undefined;
}

/** A link that leads to a node. */
export interface Edge extends Link {
  source: Output;
  to: JobNode;
}

/** The links between nodes. It tolerates cycles, repeated ids (the first counts) and links to nothing. */
export class Graph {
  private readonly byId = new Map<string, JobNode>();
  private readonly incoming = new Map<JobNode, Edge[]>();
  private readonly outgoing = new Map<JobNode, Edge[]>();

  readonly destinations: JobNode[];
  /** Every node, as a run evaluates them: destinations in file order, each after its links in their order. */
  readonly order: JobNode[];

  constructor(readonly nodes: readonly JobNode[]) {
    for (const node of nodes) if (!this.byId.has(node.id)) this.byId.set(node.id, node);
    for (const node of nodes) this.outgoing.set(node, []);
    for (const to of nodes) {
      const edges = to.links.flatMap((link): Edge[] => {
        const source = this.output(link.from);
        return source ? [{ ...link, source, to }] : [];
      });
      this.incoming.set(to, edges);
      for (const edge of edges) this.outgoing.get(edge.source.node)?.push(edge);
    }
    this.destinations = nodes.filter((node) => node.type === 'destination');
    this.order = this.upstreamOf([...this.destinations, ...nodes]);
  }

  node(id: string | undefined): JobNode | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** What a link names. Whether the node has such a port is the catalog's to say. */
  output(link: string | undefined): Output | undefined {
    if (link === undefined) return undefined;
    const { id, port } = splitLink(link, this.byId);
    const node = this.byId.get(id);
    return node && { node, port };
  }

  /** The node that a link comes from, by whichever port. */
  from(link: string | undefined): JobNode | undefined {
    return this.output(link)?.node;
  }

  edgesInto(node: JobNode): readonly Edge[] {
    return this.incoming.get(node) ?? [];
  }

  edgesFrom(node: JobNode): readonly Edge[] {
    return this.outgoing.get(node) ?? [];
  }

  inputsOf(node: JobNode): JobNode[] {
    return node.links.flatMap(({ from }) => this.from(from) ?? []);
  }

  consumersOf(node: JobNode): readonly JobNode[] {
    return [...new Set(this.edgesFrom(node).map(({ to }) => to))];
  }

  /** The nodes that main links lead through, from the first one to `node` itself. */
  mainChain(node: JobNode): JobNode[] {
    const chain = new Set<JobNode>();
    for (let next: JobNode | undefined = node; next && !chain.has(next); next = this.from(mainLinkOf(next)?.from))
      chain.add(next);
    return [...chain].reverse();
  }

  /** The targets and all that feeds them, in evaluation order. */
  upstreamOf(targets: readonly JobNode[]): JobNode[] {
    const order: JobNode[] = [];
    const seen = new Set<JobNode>();
    // A stack of our own, since a long chain would overflow the call stack.
    const stack = targets.map((node) => ({ node, ready: false })).reverse();
    for (let next = stack.pop(); next; next = stack.pop()) {
      if (next.ready) order.push(next.node);
      if (seen.has(next.node)) continue;
      seen.add(next.node);
      stack.push({ node: next.node, ready: true });
      for (const node of this.inputsOf(next.node).reverse()) stack.push({ node, ready: false });
    }
    return order;
  }
}
