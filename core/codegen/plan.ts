/** Decides which nodes a script evaluates, in what order, and which need special care. */
import { entryOf, fieldsOf } from '../catalog/catalog';
import { isBlank } from '../metamodel/shapes';
import { shapedValues } from '../metamodel/walk';
import { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import { asText } from '../syntax/json';
import { placeholderNames } from '../syntax/placeholders';
import { unmute } from '../model/unmute';
import { isRepeatable } from './repeatability';

export class Plan {
  /** Of the nodes in `order` alone. */
  readonly graph: Graph;
  readonly order: JobNode[];
  /** For each inspected id, the node that gives its rows: itself, or what a muted node passes on. */
  readonly inspected = new Map<string, JobNode>();
  readonly mainSource: JobNode | undefined;
  readonly rules: JobNode[];
  private variables: Set<string> | undefined;
  private readonly switches = new Map<JobNode, JobNode[]>();

  constructor(nodes: readonly JobNode[], inspect: readonly string[] | undefined) {
    const { active, standIn } = unmute(nodes);
    const whole = new Graph(active);
    for (const id of inspect ?? []) {
      const node = whole.node(standIn(id));
      if (node) this.inspected.set(id, node);
    }
    const needed = new Set(
      inspect ? withCollects(whole, [...this.inspected.values()]) : whole.upstreamOf(whole.destinations),
    );
    this.order = whole.order.filter((node) => needed.has(node));
    this.graph = new Graph(this.order);
    this.mainSource = this.graph.destinations[0] && this.graph.mainChain(this.graph.destinations[0])[0];
    this.rules = this.order.filter((node) => node.type === 'rule');
    this.findSwitches();
  }

  /** The transforms whose `skip_if_false` also skips this node, because it feeds nothing but their second input. */
  switchesOf(node: JobNode): JobNode[] {
    return this.switches.get(node) ?? [];
  }

  /** Whether more than one action reads this node's rows. */
  isReadTwice(node: JobNode): boolean {
    const [first, second] = this.graph.consumersOf(node);
    return (
      first !== undefined && (second !== undefined || first.input === first.with || !!entryOf(first.type)?.inspectsRows)
    );
  }

  usesVariable(name: string): boolean {
    this.variables ??= new Set(this.order.flatMap(variablesIn));
    return this.variables.has(name);
  }

  destinationsFedBy(node: JobNode): JobNode[] {
    const reached = new Set([node]);
    for (const next of reached) this.graph.consumersOf(next).forEach((consumer) => reached.add(consumer));
    return this.graph.destinations.filter((destination) => reached.has(destination));
  }

  private findSwitches(): void {
    const inspected = new Set(this.inspected.values());
    for (const node of this.order.toReversed()) {
      const [first = [], ...others] = this.graph
        .consumersOf(node)
        .map((consumer) => [
          ...this.switchesOf(consumer),
          ...(consumer.input !== node.id && isConditional(consumer) ? [consumer] : []),
        ]);
      if (!inspected.has(node))
        this.switches.set(
          node,
          first.filter((transform) => others.every((list) => list.includes(transform))),
        );
    }
  }
}

export const isConditional = (node: JobNode): boolean => !isBlank(node.values.skip_if_false);

export function mayNotRepeat(node: JobNode): boolean {
  if (entryOf(node.type)?.mayNotRepeat?.(node.values)) return true;
  if (entryOf(node.type)?.inspectsRows || node.type === 'debug') return false;
  return shapedValues(fieldsOf(node.values), node.values).some(
    ({ shape, value, path }) =>
      shape.kind === 'sql' && path[0] !== 'skip_if_false' && !isRepeatable(asText(value), shape.grammar),
  );
}

/** What feeds the targets, and the collects of other branches whose variables that uses. */
function withCollects(graph: Graph, targets: JobNode[]): JobNode[] {
  const needed = new Set(targets);
  const wanted = new Set<string>();
  for (const node of graph.order.toReversed()) {
    if (node.type === 'collect' && wanted.has(asText(node.values.as))) {
      needed.add(node);
      if (!isConditional(node)) wanted.delete(asText(node.values.as));
    }
    if (!needed.has(node)) continue;
    graph.inputsOf(node).forEach((input) => needed.add(input));
    variablesIn(node).forEach((name) => wanted.add(name));
  }
  return [...needed];
}

function variablesIn({ values }: JobNode): string[] {
  return shapedValues(fieldsOf(values), values).flatMap(({ value }) => placeholderNames(asText(value), 'variable'));
}
