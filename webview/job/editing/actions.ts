/** What can be done to the selection: one list for its toolbar, its menus and the command palette. */
import { HANDLES } from '../../../core/model/intent';
import type { JobNode } from '../../../core/model/job';
import { treeAt } from '../../../core/syntax/json-document';
import { openAsTextRequest } from '../../../core/protocol/canvas';
import type { MenuItem } from '../../controls/menu';
import { ask } from '../../editor/bridge';
import { keyLabel } from '../../editor/keys';
import { useEditor } from '../../editor/store';
import { copySelection } from './clipboard';
import { FEATURES } from './features';
import {
  deleteSelection,
  disconnect,
  duplicateSelection,
  mutableSelection,
  selectedNodes,
  toggleMute,
} from './graph-edits';
import { pickLinkTarget, pickNodeToAdd } from './pickers';
import { hasOutput, type LinkEnd } from '../../job-state/placing';
import { useJob } from '../../job-state/store';

export interface Action extends MenuItem {
  inToolbar?: boolean;
}

export function useSelectionActions(): Action[] {
  useEditor((state) => state.selection);
  useEditor((state) => state.readOnly);
  useJob((state) => state.graph);
  return selectionActions();
}

export function selectionActions(): Action[] {
  const nodes = selectedNodes();
  if (nodes.length === 0) return [];
  const only = nodes.length === 1 ? nodes[0] : undefined;
  const reading: Action[] = [{ title: 'Copy', icon: 'copy', group: 'read', run: copySelection }];
  if (only) reading.push({ title: 'Show in Text', icon: 'go-to-file', group: 'read', run: () => showInText(only) });
  const ofFeatures = only ? featureActions(only) : [];
  if (useEditor.getState().readOnly) return reading;
  return [
    ...ofFeatures,
    ...(only ? linkingActions(only) : []),
    ...editingActions(),
    ...reading,
    ...deletingActions(nodes),
  ];
}

export function linkActions(link: LinkEnd): Action[] {
  return [
    { title: 'Insert a Step…', icon: 'add', run: () => pickNodeToAdd({ kind: 'into', link }) },
    { title: 'Remove the Link', icon: 'trash', detail: keyLabel('delete'), run: () => disconnect([link]) },
  ];
}

function featureActions({ id }: JobNode): Action[] {
  return FEATURES.flatMap(({ nodeActions = [] }) => nodeActions)
    .filter((action) => action.appliesTo(id))
    .map(({ title, icon, run }) => ({ title, icon, group: 'features', inToolbar: true, run: () => run(id) }));
}

function linkingActions(node: JobNode): Action[] {
  const addAfter: Action = {
    title: 'Insert After…',
    icon: 'add',
    inToolbar: true,
    run: () => pickNodeToAdd({ kind: 'after', node: node.id }),
  };
  const connect: Action = {
    title: 'Connect to…',
    icon: 'plug',
    detail: keyLabel('connect'),
    inToolbar: true,
    run: () => pickLinkTarget(node.id),
  };
  const disconnects = HANDLES.filter((handle) => node[handle] !== undefined).map((handle) => ({
    title: `Disconnect from ${node[handle]}`,
    icon: 'debug-disconnect',
    run: () => disconnect([{ to: node.id, handle }]),
  }));
  return [...(hasOutput(node.type) ? [addAfter, connect] : []), ...disconnects].map((action) => ({
    ...action,
    group: 'links',
  }));
}

function editingActions(): Action[] {
  const mutable = mutableSelection();
  const look = mutable.every(({ muted }) => muted)
    ? { title: 'Unmute', icon: 'eye-closed' }
    : { title: 'Mute', icon: 'eye' };
  return [
    ...(mutable.length > 0 ? [{ ...look, run: toggleMute }] : []),
    { title: 'Duplicate', icon: 'files', detail: keyLabel('duplicate'), run: duplicateSelection },
  ].map((action) => ({ ...action, group: 'edit', inToolbar: true }));
}

function deletingActions(nodes: readonly JobNode[]): Action[] {
  const { graph } = useJob.getState();
  const inChain = nodes.some((node) => node.input !== undefined && graph.consumersOf(node).length > 0);
  const heal = { title: 'Delete and Close the Gap', icon: 'fold', run: () => deleteSelection({ heal: true }) };
  return [
    { title: 'Delete', icon: 'trash', detail: keyLabel('delete'), inToolbar: true, run: () => deleteSelection() },
    ...(inChain ? [heal] : []),
  ].map((action) => ({ ...action, group: 'delete' }));
}

function showInText({ index }: JobNode): void {
  void ask(openAsTextRequest, { offset: treeAt(useJob.getState().document.tree, ['nodes', index])?.offset });
}
