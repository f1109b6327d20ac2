/** The state that every editor has, whatever its file describes. */
import { create } from 'zustand';
import type { JsonPath } from '../../core/syntax/json';
import type { Problem } from '../../core/diagnostics/framework/problem';
import { remember, remembered } from './bridge';

/** A field that the inspector should focus. It calls `focusDone` once it has. */
export interface FocusRequest {
  /** Without one, `path` starts at the top of the file. */
  node?: string;
  /** Empty for the first field. */
  path: JsonPath;
}

export interface EditorState {
  uri: string;
  /** The document with every edit made here, also those that the host has yet to apply. Undefined until it arrives. */
  text: string | undefined;
  /** The host's version of `text`. Undefined while it has edits to apply. */
  version: number | undefined;
  /** The file cannot be written, is broken or is too new. Edits are then ignored. */
  readOnly: boolean;
  problems: readonly Problem[];
  /** The version that `problems` are of. */
  lintedVersion: number;
  /** Why `problems` says nothing of the file, as before its first lint pass. */
  lintFailure: string | undefined;
  /** Node ids. */
  selection: readonly string[];
  /** The id of the open panel. */
  panel: string | undefined;
  inspectorOpen: boolean;
  focusRequest: FocusRequest | undefined;
  /** The node that the canvas should scroll to, perhaps to focus it or to zoom in until it can be read. */
  scrollRequest: { node: string; focus: boolean; legible?: boolean } | undefined;
  /** The last thing said to screen readers. A `visible` one also shows for a moment over the canvas. */
  announcement: { text: string; visible: boolean } | undefined;
}

export const useEditor = create<EditorState>(() => ({
  uri: '',
  text: undefined,
  version: undefined,
  readOnly: true,
  problems: [],
  lintedVersion: -1,
  lintFailure: 'Checking…',
  selection: [],
  panel: remembered<string>('panel'),
  inspectorOpen: false,
  focusRequest: undefined,
  scrollRequest: undefined,
  announcement: undefined,
}));

export function select(selection: readonly string[]): void {
  useEditor.setState({ selection });
}

/** Selects a node and scrolls to it; with a `path`, also focuses that field. With no node, shows the file's settings. */
export function reveal(node: string | undefined, path?: JsonPath): void {
  useEditor.setState({
    selection: node === undefined ? [] : [node],
    scrollRequest: node === undefined ? undefined : { node, focus: path === undefined, legible: true },
    focusRequest: path && { node, path },
    inspectorOpen: true,
  });
}

/** Opens a node that the user has just pointed at, and so needs no closer look at. */
export function inspect(node: string): void {
  useEditor.setState({ selection: [node], scrollRequest: { node, focus: true }, inspectorOpen: true });
}

export function focusNode(node: string): void {
  useEditor.setState({ scrollRequest: { node, focus: true } });
}

export function closeInspector(): void {
  useEditor.setState({ inspectorOpen: false, focusRequest: undefined });
}

export function focusDone(): void {
  useEditor.setState({ focusRequest: undefined });
}

export function openPanel(panel: string | undefined): void {
  remember('panel', panel);
  useEditor.setState({ panel });
}

export function announce(text: string, { visible = false } = {}): void {
  useEditor.setState({ announcement: { text, visible } });
}
