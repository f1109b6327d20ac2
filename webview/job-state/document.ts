import { editsFor } from '../../core/edit/edits';
import { layOut } from '../../core/layout/lay-out';
import { Graph } from '../../core/model/graph';
import type { Intent } from '../../core/model/intent';
import { parseJob, type JobDocument, type JobNode, type Position } from '../../core/model/job';
import { treeAt } from '../../core/syntax/json-document';
import { whyBroken } from '../editor/breakage';
import { areSame, selectionAfter } from '../editor/selection';
import type { Store } from '../editor/store';
import { nodeIdOf } from './elements';
import type { JobState } from './store';

export const JOB_LANGUAGE = { editsFor, read };

/** Where a node without a saved position is drawn depends on the links, so those positions are saved first. */
export function editGraph(store: Store<JobState>, ...intents: Intent[]): boolean {
  const { document, positions } = store.state;
  const unsaved = [...positions].filter(([id]) => !document.job.layout.has(id));
  return store.edit({ kind: 'move', positions: unsaved }, ...intents);
}

function read(last: JobState, text: string): Partial<JobState> & Pick<JobState, 'broken'> {
  const document = text === last.document.text ? last.document : parseJob(text);
  const broken = whyBroken(document, 'job', 'nodes');
  // A file that was broken from the start has no last good graph, so it shows as much as can be read.
  if (document === last.document || (broken && last.text !== undefined)) return { broken };
  shareUnchangedNodes(last.document, document);
  const { nodes, layout } = document.job;
  const graph = new Graph(nodes);
  const selection = selectionAfter(last.selection, last.graph.nodes, nodes);
  // Nobody answered for a node that was not there, and one that gets its id now must not take the focus.
  const scrollRequest = last.graph.node(last.scrollRequest?.node) && last.scrollRequest;
  // React Flow gives up a drag whose node is gone, and does not say so.
  const dragged = [...last.dragged.keys()].every((id) => graph.node(nodeIdOf(id))) ? last.dragged : new Map();
  const positions = layOut(nodes, new Map([...unsavedPositions(last, graph, layout), ...layout]));
  return { broken, document, graph, positions, selection, scrollRequest, dragged };
}

/** A node with no saved position stays where it was drawn until its links change, so typing lays nothing out. */
function unsavedPositions(last: JobState, graph: Graph, saved: ReadonlyMap<string, Position>): Map<string, Position> {
  const kept = new Map<string, Position>();
  const sameCount = last.graph.nodes.length === graph.nodes.length;
  const earlier = ({ id, index }: JobNode): JobNode | undefined => {
    const renamed = sameCount ? last.graph.nodes[index] : undefined;
    return last.graph.node(id) ?? (graph.node(renamed?.id) ? undefined : renamed);
  };
  for (const node of graph.order.filter(({ id }) => !saved.has(id))) {
    const old = earlier(node);
    const position = old && last.positions.get(old.id);
    if (!old || !position || last.document.job.layout.has(old.id)) continue;
    const inputs = graph.inputsOf(node);
    const sameInputs = areSame(inputs.map(earlier), last.graph.inputsOf(old));
    if (sameInputs && inputs.every(({ id }) => kept.has(id) || saved.has(id))) kept.set(node.id, position);
  }
  return kept;
}

function shareUnchangedNodes(last: JobDocument, next: JobDocument): void {
  const sourceOf = ({ text, tree }: JobDocument): ((index: number) => string) => {
    const items = treeAt(tree, ['nodes'])?.children ?? [];
    return (index) => {
      const { offset = 0, length = 0 } = items[index] ?? {};
      return text.slice(offset, offset + length);
    };
  };
  const [before, after] = [sourceOf(last), sourceOf(next)];
  const lastById = new Map(last.job.nodes.map((node) => [node.id, node]));
  next.job.nodes = next.job.nodes.map((node) => {
    const old = lastById.get(node.id);
    // An implied link can change while the node's text does not.
    if (!old || before(old.index) !== after(node.index) || JSON.stringify(old.links) !== JSON.stringify(node.links))
      return node;
    return old.index === node.index ? old : { ...node, values: old.values, links: old.links };
  });
}
