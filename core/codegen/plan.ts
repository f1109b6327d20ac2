/** Decides which nodes a script evaluates, in what order, and which need special care. */
import { entryOf, fieldsOf } from '../catalog/catalog';
import { isBlank } from '../metamodel/shapes';
import { shapedValues } from '../metamodel/walk';
import { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import { asText } from '../syntax/json';
import { placeholderNames } from '../syntax/placeholders';
import { unmute } from '../model/unmute';
import { linkTo, mainLinkOf } from '../model/links';
import { ruleRuns } from '../model/rule-runs';
import { isRepeatable } from './repeatability';

export class Plan {
  /** Of the nodes in `order` alone. */
  readonly graph: Graph;
  readonly order: JobNode[];
  /** For each inspected link, the one that gives its rows: itself, or what a muted node passes on. */
  readonly inspected = new Map<string, string>();
  /** For each node, the source that its main links lead to. */
  private readonly sources = new Map<JobNode | undefined, JobNode>();
  /** The sources whose rows a run counts: those of the destinations, and of the nodes in the report. */
  readonly counted: Set<JobNode>;
  /** For each rule box, those that are measured together with it. */
  readonly ruleRuns = new Map<JobNode, JobNode[]>();
  private variables: Set<string> | undefined;
  private readonly switches = new Map<JobNode, JobNode[]>();

  constructor(nodes: readonly JobNode[], inspect: readonly string[] | undefined) {
    const { active, standIn } = unmute(nodes);
    const whole = new Graph(active);
    for (const link of inspect ?? []) {
      const shown = standIn(link);
      if (shown !== undefined && whole.from(shown)) this.inspected.set(link, shown);
    }
    const targets = [...this.inspected.values()].flatMap((link) => whole.from(link) ?? []);
    const needed = new Set(inspect ? withCollects(whole, targets) : whole.upstreamOf(whole.destinations));
    this.order = whole.order.filter((node) => needed.has(node));
    this.graph = new Graph(this.order);
    for (const node of this.order)
      this.sources.set(node, this.sources.get(this.graph.from(mainLinkOf(node)?.from)) ?? node);
    const counting = nodes.some(({ type }) => type === 'report') ? ['destination', 'rule', 'check'] : ['destination'];
    this.counted = new Set(this.order.filter(({ type }) => counting.includes(type)).map((node) => this.sourceOf(node)));
    this.findSwitches(new Set(targets));
    for (const run of ruleRuns(this.order, (last, next) => this.runTogether(last, next))) {
      for (const box of run) this.ruleRuns.set(box, run);
    }
  }

  sourceOf(node: JobNode): JobNode {
    return this.sources.get(node) ?? node;
  }

  /** The transforms whose `skip_if_false` also skips this node, because it feeds nothing but their other inputs. */
  switchesOf(node: JobNode): JobNode[] {
    return this.switches.get(node) ?? [];
  }

  /** Whether more than one action reads the rows that go on from this node. */
  isReadTwice(node: JobNode): boolean {
    const [first, second] = this.graph.edgesFrom(node).filter(({ source }) => source.port === undefined);
    return (
      first !== undefined && (second !== undefined || !!entryOf(first.to.type)?.inspectsRows || this.splits(first.to))
    );
  }

  usesPort(node: JobNode, port: string): boolean {
    const link = linkTo(node.id, port);
    const isUsed =
      this.graph.edgesFrom(node).some(({ from }) => from === link) || [...this.inspected.values()].includes(link);
    return isUsed && this.graph.node(link) === undefined;
  }

  /** Whether rows leave it by a named port too. */
  splits(node: JobNode): boolean {
    return (
      !node.muted && !!entryOf(node.type)?.outputs.some(({ port }) => port !== undefined && this.usesPort(node, port))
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

  /** One statement cannot hold two boxes of which a run may skip only one. */
  private runTogether(last: JobNode, next: JobNode): boolean {
    const stops = (node: JobNode): number =>
      this.graph.upstreamOf([node]).filter(({ type }) => type === 'stop_if_empty').length;
    const isSwitchedAlike = this.switchesOf(last).length === this.switchesOf(next).length;
    return (
      isSwitchedAlike &&
      !isConditional(last) &&
      !isConditional(next) &&
      (next.links.length < 2 || stops(last) === stops(next))
    );
  }

  private findSwitches(inspected: Set<JobNode>): void {
    for (const node of this.order.toReversed()) {
      const [first = [], ...others] = this.graph
        .edgesFrom(node)
        .map(({ to, handle }) => [
          ...this.switchesOf(to),
          ...(handle !== mainLinkOf(to)?.handle && isConditional(to) ? [to] : []),
        ]);
      if (!inspected.has(node))
        this.switches.set(
          node,
          first.filter((transform) => others.every((list) => list.includes(transform))),
        );
    }
  }
}

export const isConditional = (node: JobNode): boolean =>
  !node.muted && (!isBlank(node.values.skip_if_false) || node.includeConditions !== undefined);

export function mayNotRepeat(node: JobNode): boolean {
  if (entryOf(node.type)?.mayNotRepeat?.(node.values)) return true;
  if (entryOf(node.type)?.inspectsRows || node.type === 'debug') return false;
  return shapedValues(fieldsOf(node.values), node.values).some(
    ({ shape, value, path }) =>
      shape.kind === 'sql' &&
      !['skip_if_false', 'merge_actions'].includes(String(path[0])) &&
      !isRepeatable(asText(value), shape.grammar),
  );
}

/** What feeds the targets, and the collects of other branches whose variables that uses. */
export function withCollects(graph: Graph, targets: JobNode[]): JobNode[] {
  const needed = new Set(targets);
  const wanted = new Set<string>();
  for (const node of graph.order.toReversed()) {
    if (node.type === 'collect' && !node.muted && wanted.has(asText(node.values.as))) {
      needed.add(node);
      if (!isConditional(node)) wanted.delete(asText(node.values.as));
    }
    if (!needed.has(node)) continue;
    graph.inputsOf(node).forEach((input) => needed.add(input));
    variablesIn(node).forEach((name) => wanted.add(name));
  }
  return [...needed];
}

function variablesIn({ values, muted }: JobNode): string[] {
  if (muted) return [];
  return shapedValues(fieldsOf(values), values).flatMap(({ value }) => placeholderNames(asText(value), 'variable'));
}
