/** What can be done to the selection: one list for its toolbar, its menus and the command palette. */
import { hasOutput, outputPortsOf } from '../../../core/catalog/ports';
import type { JobNode } from '../../../core/model/job';
import { openAsTextRequest } from '../../../core/protocol/canvas';
import { treeAt } from '../../../core/syntax/json-document';
import type { MenuItem } from '../../controls/menu';
import { keyLabel } from '../../editor/keys';
import { useEditor, useStore, type Store } from '../../editor/store';
import { linkEndingAt, spotFor, type LinkEnd } from '../../job-state/placing';
import { useJob } from '../../job-state/store';
import { copySelection } from './clipboard';
import { FEATURES, type JobEditorState } from './features';
import {
  deleteSelection,
  disconnect,
  duplicateSelection,
  mutableSelection,
  selectedNodes,
  toggleMute,
} from './graph-edits';
import { pickLinkTarget, pickNodeToAdd } from './pickers';
import { copiesRows, routeRules } from './route-rules';

export interface Action extends MenuItem {
  inToolbar?: boolean;
}

export function useSelectionActions(): Action[] {
  const store = useStore<JobEditorState>();
  useEditor((state) => state.selection);
  useEditor((state) => state.readOnly);
  useJob((state) => state.graph);
  return selectionActions(store);
}

export function selectionActions(store: Store<JobEditorState>): Action[] {
  const nodes = selectedNodes(store);
  if (nodes.length === 0) return [];
  const only = nodes.length === 1 ? nodes[0] : undefined;
  const reading: Action[] = [{ title: 'Copy', icon: 'copy', group: 'read', run: () => copySelection(store) }];
  if (only)
    reading.push({ title: 'Show in Text', icon: 'go-to-file', group: 'read', run: () => showInText(store, only) });
  const ofFeatures = only ? featureActions(store, only.id) : [];
  if (store.state.readOnly) return reading;
  return [
    ...ofFeatures,
    ...(only
      ? [...linkingActions(store, only), ...namedPortActions(store, only), ...quarantineActions(store, only)]
      : []),
    ...editingActions(store),
    ...reading,
    ...deletingActions(store, nodes),
  ];
}

export function linkActions(store: Store<JobEditorState>, link: LinkEnd): Action[] {
  return [
    ...featureActions(store, linkEndingAt(store.state.graph, link) ?? ''),
    { title: 'Insert a Step…', icon: 'add', inToolbar: true, run: () => pickNodeToAdd(store, { kind: 'into', link }) },
    {
      title: 'Remove the Link',
      icon: 'trash',
      detail: keyLabel('delete'),
      inToolbar: true,
      run: () => disconnect(store, [link]),
    },
  ];
}

/** What can be done at the output that `link` names. */
export function portActions(store: Store<JobEditorState>, link: string): Action[] {
  const add = (): void => pickNodeToAdd(store, { kind: 'at', position: spotFor(store.state, link), input: link });
  return [
    ...featureActions(store, link),
    { title: 'Add a Node…', icon: 'add', run: add },
    { title: 'Connect to…', icon: 'plug', run: () => pickLinkTarget(store, link) },
  ];
}

function featureActions(store: Store<JobEditorState>, link: string): Action[] {
  return FEATURES.flatMap(({ nodeActions = [] }) => nodeActions)
    .filter((action) => action.appliesTo(store.state, link))
    .map(({ title, icon, inToolbar, run }) => ({
      title,
      icon,
      group: 'features',
      inToolbar,
      run: () => run(store, link),
    }));
}

function namedPortActions(store: Store<JobEditorState>, node: JobNode): Action[] {
  return outputPortsOf(node)
    .filter(({ port }) => port !== undefined)
    .flatMap(({ link, label }) =>
      portActions(store, link).map(({ title, icon, run }) => ({ title: `${label}: ${title}`, icon, group: link, run })),
    );
}

function quarantineActions(store: Store<JobEditorState>, node: JobNode): Action[] {
  if (!copiesRows(store.state, node)) return [];
  return [{ title: 'Route with a Check', icon: 'git-branch', group: 'links', run: () => routeRules(store) }];
}

function linkingActions(store: Store<JobEditorState>, node: JobNode): Action[] {
  const addAfter: Action = {
    title: 'Insert After…',
    icon: 'add',
    inToolbar: true,
    run: () => pickNodeToAdd(store, { kind: 'after', node: node.id }),
  };
  const connect: Action = {
    title: 'Connect to…',
    icon: 'plug',
    detail: keyLabel('connect'),
    inToolbar: true,
    run: () => pickLinkTarget(store, node.id),
  };
  const disconnects = node.links.map(({ handle, from }) => ({
    title: `Disconnect from ${from}`,
    icon: 'debug-disconnect',
    run: () => disconnect(store, [{ to: node.id, handle }]),
  }));
  return [...(hasOutput(node.type) ? [addAfter, connect] : []), ...disconnects].map((action) => ({
    ...action,
    group: 'links',
  }));
}

function editingActions(store: Store<JobEditorState>): Action[] {
  const mutable = mutableSelection(store);
  const look = mutable.every(({ muted }) => muted)
    ? { title: 'Unmute', icon: 'eye-closed' }
    : { title: 'Mute', icon: 'eye' };
  return [
    ...(mutable.length > 0 ? [{ ...look, run: () => toggleMute(store) }] : []),
    { title: 'Duplicate', icon: 'files', detail: keyLabel('duplicate'), run: () => duplicateSelection(store) },
  ].map((action) => ({ ...action, group: 'edit', inToolbar: true }));
}

function deletingActions(store: Store<JobEditorState>, nodes: readonly JobNode[]): Action[] {
  const { graph } = store.state;
  const inChain = nodes.some((node) => node.input !== undefined && graph.consumersOf(node).length > 0);
  const heal = { title: 'Delete and Close the Gap', icon: 'fold', run: () => deleteSelection(store, { heal: true }) };
  return [
    { title: 'Delete', icon: 'trash', detail: keyLabel('delete'), inToolbar: true, run: () => deleteSelection(store) },
    ...(inChain ? [heal] : []),
  ].map((action) => ({ ...action, group: 'delete' }));
}

function showInText(store: Store<JobEditorState>, { index }: JobNode): void {
  void store.host.ask(openAsTextRequest, { offset: treeAt(store.state.document.tree, ['nodes', index])?.offset });
}
