import type { JobNode } from './job';

/** The links between nodes. It tolerates cycles, repeated ids (the first counts) and links to nothing. */
export class Graph {
  private readonly byId = new Map<string, JobNode>();
  private readonly consumers = new Map<JobNode, JobNode[]>();

  readonly destinations: JobNode[];
  /** Every node, as a run evaluates them: destinations in file order, each after its `input`, then its `with`. */
  readonly order: JobNode[];
  /** From the main source on, the nodes that lie on the main chain of every destination. */
  readonly trunk: JobNode[];

  constructor(readonly nodes: readonly JobNode[]) {
    for (const node of nodes) if (!this.byId.has(node.id)) this.byId.set(node.id, node);
    for (const node of nodes) this.consumers.set(node, []);
    for (const node of nodes) for (const input of new Set(this.inputsOf(node))) this.consumers.get(input)?.push(node);
    this.destinations = nodes.filter((node) => node.type === 'destination');
    this.order = this.upstreamOf([...this.destinations, ...nodes]);
    this.trunk = this.findTrunk();
  }

  node(id: string | undefined): JobNode | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  inputsOf(node: JobNode): JobNode[] {
    return [this.node(node.input), this.node(node.with)].filter((input) => input !== undefined);
  }

  consumersOf(node: JobNode): readonly JobNode[] {
    return this.consumers.get(node) ?? [];
  }

  /** The nodes that `input` links lead through, from the first one to `node` itself. */
  mainChain(node: JobNode): JobNode[] {
    const chain = new Set<JobNode>();
    for (let next: JobNode | undefined = node; next && !chain.has(next); next = this.node(next.input)) chain.add(next);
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

  private findTrunk(): JobNode[] {
    const [first, ...others] = this.destinations;
    let trunk = first ? this.mainChain(first).slice(0, -1) : [];
    for (const destination of others) {
      const chain = this.mainChain(destination);
      trunk = trunk.filter((node, depth) => chain[depth] === node);
    }
    return trunk;
  }
}
