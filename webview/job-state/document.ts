import { editsFor } from '../../core/edit/edits';
import type { Intent } from '../../core/model/intent';
import { applyTextEdits } from '../../core/edit/pieces';
import { Graph } from '../../core/model/graph';
import { parseJob, type JobDocument } from '../../core/model/job';
import { treeAt } from '../../core/syntax/json-document';
import { layOut } from '../../core/layout/lay-out';
import { fileStem } from '../../core/protocol/canvas';
import { whyBroken } from '../editor/breakage';
import { DocumentSync } from '../editor/document-sync';
import { select, useEditor } from '../editor/store';
import { useJob } from './store';

export const jobSync = new DocumentSync<Intent>({
  apply(text, intents) {
    const result = editsFor(text, intents, fileStem(useEditor.getState().uri));
    if (!result.ok) throw new Error(result.reason);
    return applyTextEdits(text, result.edits);
  },

  read(text) {
    const last = useJob.getState().document;
    const document = text === last.text ? last : parseJob(text);
    const broken = whyBroken(document, 'job', 'nodes');
    // A file that was broken from the start has no last good graph, so it shows as much as can be read.
    const keepsLast = document === last || (broken && useEditor.getState().text !== undefined);
    if (!keepsLast) show(document);
    useJob.setState({ broken });
    return { editable: !broken };
  },
});

/** Makes one undo step, and shows it at once. A refusal is shown to the user, and gives false. */
export function edit(...intents: Intent[]): boolean {
  return jobSync.edit(intents);
}

/** For each keystroke. `field` is any name that tells the field from the others, and `text` what it now holds. */
export function typeInto(field: string, text: string, ...intents: Intent[]): boolean {
  return jobSync.type(intents, field, text);
}

function show(document: JobDocument): void {
  shareUnchangedNodes(useJob.getState().document, document);
  const { nodes, layout } = document.job;
  const graph = new Graph(nodes);
  useJob.setState({ document, graph, positions: layOut(nodes, layout) });
  const { selection } = useEditor.getState();
  if (!selection.every((id) => graph.node(id))) select(selection.filter((id) => graph.node(id)));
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
    if (!old || before(old.index) !== after(node.index)) return node;
    return old.index === node.index ? old : { ...node, values: old.values };
  });
}
