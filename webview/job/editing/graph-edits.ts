/** The changes that the user makes to the graph, each of them one undo step. */
import { canBeMuted, entryOf } from '../../../core/catalog/catalog';
import type { PaletteItem } from '../../../core/metamodel/entry';
import { paramsDiffering } from '../../../core/edit/clipboard';
import type { Intent } from '../../../core/model/intent';
import type { JobNode, Position } from '../../../core/model/job';
import { layOut } from '../../../core/layout/lay-out';
import { listed } from '../../../core/text/spelling';
import { announce, closeInspector, focusNode, inspect, select, useEditor } from '../../editor/store';
import { focusSurface } from '../../editor/surface';
import { edit } from '../../job-state/document';
import { selectedLinks } from '../../job-state/flow-store';
import { fitView } from '../../job-state/viewport';
import { intentsToAdd, type LinkEnd, type Placement } from '../../job-state/placing';
import { useJob } from '../../job-state/store';

/** Where a node without a saved position is drawn depends on the links, so those positions are saved first. */
export function editGraph(...intents: Intent[]): boolean {
  const { document, positions } = useJob.getState();
  const unsaved = [...positions].filter(([id]) => !document.job.layout.has(id));
  return edit({ kind: 'move', positions: unsaved }, ...intents);
}

export function selectedNodes(): JobNode[] {
  const { graph } = useJob.getState();
  return useEditor.getState().selection.flatMap((id) => graph.node(id) ?? []);
}

/** Without a placement it goes after the last transform, or into the selected link. */
export function addNode(item: PaletteItem, placement?: Placement): void {
  const { selection } = useEditor.getState();
  const [link] = selectedLinks();
  const next: Placement = { kind: 'next', selected: selection.length === 1 ? selection[0] : undefined };
  const intoLink = link && selection.length === 0 && ['transformations', 'rules'].includes(item.section);
  const [id] = addAndSelect(
    intentsToAdd(useJob.getState(), item, placement ?? (intoLink ? { kind: 'into', link } : next)),
  );
  if (id === undefined) return;
  inspect(id);
  announce(`Added ${id}. Press Enter to edit it.`);
}

export function duplicateSelection(): void {
  const { selection } = useEditor.getState();
  if (selection.length > 0) addAndSelect([{ kind: 'duplicate', ids: selection }]);
}

export function paste(text: string, at: Position | undefined): void {
  const differing = paramsDiffering(text, useJob.getState().document.job).map((name) => `{${name}}`);
  if (addAndSelect([{ kind: 'paste', text, at }]).length === 0 || differing.length === 0) return;
  const names = listed(differing, 'and');
  announce(`The pasted nodes now use this job’s own ${names}, with another type or default.`, { visible: true });
}

/** With `heal`, what the deleted nodes fed is linked to what fed them. */
export function deleteSelection({ heal = false } = {}): void {
  const nodes = selectedNodes();
  if (nodes.length === 0) return disconnect(selectedLinks());
  if (!editGraph({ kind: 'delete', ids: nodes.map(({ id }) => id), heal })) return;
  closeInspector();
  focusSurface();
  announce(`Deleted ${named(nodes)}.`);
}

export function disconnect(links: readonly LinkEnd[]): void {
  if (links.length === 0 || !editGraph(...links.map((link): Intent => ({ kind: 'disconnect', ...link })))) return;
  focusSurface();
  announce(links.length === 1 ? 'Removed the link.' : `Removed ${links.length} links.`);
}

export function mutableSelection(): JobNode[] {
  return selectedNodes().filter(({ type, muted }) => {
    const entry = entryOf(type);
    return muted || (entry && canBeMuted(entry));
  });
}

export function toggleMute(): void {
  const nodes = mutableSelection();
  const muted = nodes.some((node) => !node.muted);
  if (nodes.length > 0 && edit({ kind: 'mute', ids: nodes.map(({ id }) => id), muted })) {
    announce(`${muted ? 'Muted' : 'Unmuted'} ${named(nodes)}.`);
  }
}

export function nudgeSelection([dx, dy]: Position): void {
  const chosen = new Set(useEditor.getState().selection);
  const positions = [...useJob.getState().positions].filter(([id]) => chosen.has(id));
  editGraph({ kind: 'move', positions: positions.map(([id, [x, y]]) => [id, [x + dx, y + dy]]) });
}

export function tidy(): void {
  if (!edit({ kind: 'move', positions: [...layOut(useJob.getState().graph.nodes)] })) return;
  fitView();
  announce('Tidied the layout.');
}

function addAndSelect(intents: Intent[]): string[] {
  const before = useJob.getState().graph;
  if (!editGraph(...intents)) return [];
  const added = useJob.getState().graph.nodes.filter(({ id }) => !before.node(id));
  if (!added[0]) return [];
  select(added.map(({ id }) => id));
  focusNode(added[0].id);
  announce(`Added ${named(added)}.`);
  return added.map(({ id }) => id);
}

function named(nodes: readonly JobNode[]): string {
  return nodes.length === 1 && nodes[0] ? nodes[0].id : `${nodes.length} nodes`;
}
