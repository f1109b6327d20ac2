/** The changes that the user makes to the graph, each of them one undo step. */
import { canBeMuted, entryOf } from '../../../core/catalog/catalog';
import { paramsDiffering } from '../../../core/edit/clipboard';
import { layOut } from '../../../core/layout/lay-out';
import type { PaletteItem } from '../../../core/metamodel/entry';
import type { Intent } from '../../../core/model/intent';
import type { JobNode, Position } from '../../../core/model/job';
import { listed } from '../../../core/text/spelling';
import { announce, closeInspector, focusNode, inspect, select, type Store } from '../../editor/store';
import { focusSurface } from '../../editor/surface';
import { editGraph } from '../../job-state/document';
import { intentsToAdd, type LinkEnd, type Placement } from '../../job-state/placing';
import { selectedLinks, type JobState } from '../../job-state/store';
import { fitView } from '../../job-state/viewport';

export function selectedNodes(store: Store<JobState>): JobNode[] {
  const { graph } = store.state;
  return store.state.selection.nodes.flatMap((id) => graph.node(id) ?? []);
}

/** Without a placement it goes after the last transform, or into the selected link. */
export function addNode(store: Store<JobState>, item: PaletteItem, placement?: Placement): void {
  const selection = store.state.selection.nodes;
  const [link] = selectedLinks(store.state);
  const next: Placement = { kind: 'next', selected: selection.length === 1 ? selection[0] : undefined };
  const intoLink = link && selection.length === 0 && ['transformations', 'rules'].includes(item.section);
  const [id] = addAndSelect(
    store,
    intentsToAdd(store.state, item, placement ?? (intoLink ? { kind: 'into', link } : next)),
  );
  if (id === undefined) return;
  inspect(store, id);
  announce(store, `Added ${id}. Press Enter to edit it.`);
}

export function duplicateSelection(store: Store<JobState>): void {
  const selection = store.state.selection.nodes;
  if (selection.length > 0) addAndSelect(store, [{ kind: 'duplicate', ids: selection }]);
}

export function paste(store: Store<JobState>, text: string, at: Position | undefined): void {
  const differing = paramsDiffering(text, store.state.document.job).map((name) => `{${name}}`);
  if (addAndSelect(store, [{ kind: 'paste', text, at, uri: store.state.uri }]).length === 0 || differing.length === 0)
    return;
  const names = listed(differing, 'and');
  announce(store, `The pasted nodes now use this job’s own ${names}, with another type or default.`, { visible: true });
}

/** With `heal`, what the deleted nodes fed is linked to what fed them. */
export function deleteSelection(store: Store<JobState>, { heal = false } = {}): void {
  const nodes = selectedNodes(store);
  if (nodes.length === 0) return disconnect(store, selectedLinks(store.state));
  if (!editGraph(store, { kind: 'delete', ids: nodes.map(({ id }) => id), heal })) return;
  closeInspector(store);
  focusSurface(store);
  announce(store, `Deleted ${named(nodes)}.`);
}

export function disconnect(store: Store<JobState>, links: readonly LinkEnd[]): void {
  if (
    links.length === 0 ||
    !editGraph(store, ...links.toReversed().map((link): Intent => ({ kind: 'disconnect', ...link })))
  )
    return;
  focusSurface(store);
  announce(store, links.length === 1 ? 'Removed the link.' : `Removed ${links.length} links.`);
}

export function mutableSelection(store: Store<JobState>): JobNode[] {
  return selectedNodes(store).filter(({ type, muted }) => {
    const entry = entryOf(type);
    return muted || (entry && canBeMuted(entry));
  });
}

export function toggleMute(store: Store<JobState>): void {
  const nodes = mutableSelection(store);
  const muted = nodes.some((node) => !node.muted);
  if (nodes.length > 0 && store.edit({ kind: 'mute', ids: nodes.map(({ id }) => id), muted })) {
    announce(store, `${muted ? 'Muted' : 'Unmuted'} ${named(nodes)}.`);
  }
}

export function nudgeSelection(store: Store<JobState>, [dx, dy]: Position): void {
  const chosen = new Set(store.state.selection.nodes);
  const positions = [...store.state.positions].filter(([id]) => chosen.has(id));
  editGraph(store, { kind: 'move', positions: positions.map(([id, [x, y]]) => [id, [x + dx, y + dy]]) });
}

export function tidy(store: Store<JobState>): void {
  if (!store.edit({ kind: 'move', positions: [...layOut(store.state.graph.nodes)] })) return;
  fitView(store);
  announce(store, 'Tidied the layout.');
}

function addAndSelect(store: Store<JobState>, intents: Intent[]): string[] {
  const before = store.state.graph;
  if (!editGraph(store, ...intents)) return [];
  const added = store.state.graph.nodes.filter(({ id }) => !before.node(id));
  if (!added[0]) return [];
  select(
    store,
    added.map(({ id }) => id),
  );
  focusNode(store, added[0].id);
  announce(store, `Added ${named(added)}.`);
  return added.map(({ id }) => id);
}

function named(nodes: readonly JobNode[]): string {
  return nodes.length === 1 && nodes[0] ? nodes[0].id : `${nodes.length} nodes`;
}
