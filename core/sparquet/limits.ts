/** Sparquet's job is one source, one list of steps, one list of rules, and then outputs. These are the graphs that it is not. */
import { incrementOf } from '../catalog/io/incremental';
import { fileColumnOf, mayBeMissing } from '../catalog/io/source';
import { CompileError } from '../codegen/compile-error';
import type { Graph } from '../model/graph';
import { withImpliedViews } from '../model/implied-views';
import type { JobNode } from '../model/job';
import { linked, nameOfHandle } from '../model/links';
import { ruleRuns } from '../model/rule-runs';

const MAX_EXPORTED_TRANSFORMS = 100_000;
const MAX_NESTED_JOINS = 50;

/** From the first destination's source on, the nodes that lie on the main chain of every destination of that source. */
function trunkOf(graph: Graph): JobNode[] {
  const [first = [], ...others] = graph.destinations.map((destination) => graph.mainChain(destination).slice(0, -1));
  const ofSameSource = others.filter(([source]) => source === first[0]);
  return first.filter((node, depth) => ofSameSource.every((chain) => chain[depth] === node));
}

export interface Outline {
  source: JobNode | undefined;
  /** The steps before the rules. */
  shared: JobNode[];
  rules: JobNode[];
  /** `own` is its steps after the shared ones, and `branch` those of them that some other output lacks. */
  outputs: { destination: JobNode; own: JobNode[]; branch: JobNode[] }[];
}

/** The parts of a graph that has no misfits. */
export function outlineOf(graph: Graph): Outline {
  const [source, ...trunk] = trunkOf(graph);
  const rules = trunk.filter(({ type }) => type === 'rule');
  const shared = rules[0] ? trunk.slice(0, trunk.indexOf(rules[0])) : trunk;
  const outputs = graph.destinations.map((destination) => {
    const chain = graph.mainChain(destination).slice(1, -1);
    return { destination, own: chain.slice(shared.length), branch: chain.slice(trunk.length) };
  });
  return { source, shared, rules, outputs };
}

/** The language is a tree, so a node that two others use is written out for each. This keeps that finite. */
export function refuseHugeTree(transforms: number, nestedJoins: number): void {
  if (transforms > MAX_EXPORTED_TRANSFORMS || nestedJoins > MAX_NESTED_JOINS)
    throw new CompileError(
      'The job’s joins nest too deeply, or share too many steps, to be written as JSON. Use PySpark.',
    );
}

/** A line for each node that the language has no place for. The graph is linked past its muted nodes. */
export function misfitsOf(graph: Graph, { takesLists = false } = {}): string[] {
  const live = graph.upstreamOf(graph.destinations).filter(({ muted }) => !muted);
  const trunk = trunkOf(graph);
  const [rules = []] = ruleRuns(trunk);
  const seen = viewsSeen(graph);
  const hasPlace = (handle: string): boolean =>
    ['input', 'with'].includes(handle) || (takesLists && handle.startsWith('with.'));

  function* reasonsOf(node: JobNode): Iterable<string> {
    for (const { handle, from, source } of graph.edgesInto(node)) {
      const view = node.type === 'sql' ? nameOfHandle(handle) : undefined;
      // An include's port is a node of its own.
      if (source.port !== undefined || from === `${source.node.includedBy}.invalid`)
        yield `It reads the port ${from}, and Sparquet’s steps have one output.`;
      else if (view !== undefined && !seen.get(node.id)?.has(`${view.toLowerCase()} ${from}`))
        yield `Sparquet has no way to give a query ${from} as the view ${view}.`;
      else if (view === undefined && !hasPlace(handle) && node.type !== 'include')
        yield `Sparquet has no place for its link to ${from}.`;
    }
    if (node.type !== 'source' && node.links.length === 0) yield 'Only a source can start a flow in Sparquet.';
    if (incrementOf(node)) yield 'Sparquet would ignore "incremental", and load all of the data at every run.';
    if (node.type === 'source' && fileColumnOf(node.values)) yield 'Sparquet has no "file_column".';
    if (node.type === 'source' && mayBeMissing(node.values)) yield 'Sparquet has no "if_missing".';
    if (node.type === 'rule' && !rules.includes(node))
      yield 'Sparquet’s rules are one unbroken run, which every output shares.';
    const [source] = node.type === 'destination' ? graph.mainChain(node) : [];
    if (source && source !== trunk[0])
      yield `Its flow starts at ${source.id}, and all of Sparquet’s outputs start at one source.`;
  }
  return live.flatMap((node) => [...reasonsOf(node)].map((reason) => `${node.id}: ${reason}`));
}

/** By id, the earlier views that each query would find in Sparquet, as "name link". */
function viewsSeen(graph: Graph): Map<string, Set<string>> {
  const bare = graph.nodes.map((node) => {
    const links = node.links.filter(({ handle }) => nameOfHandle(handle) === undefined);
    return node.type === 'sql' ? { ...node, ...linked(links), values: { ...node.values, inputs: undefined } } : node;
  });
  return new Map(
    withImpliedViews(bare).map(({ id, links }) => [
      id,
      new Set(links.map(({ handle, from }) => `${nameOfHandle(handle)?.toLowerCase()} ${from}`)),
    ]),
  );
}
