/** A page's one store, and the state that every editor has in it, whatever its file describes. */
import { createContext, useContext, useState, useSyncExternalStore } from 'react';
import type { Problem } from '../../core/diagnostics/framework/problem';
import type { Intent } from '../../core/model/intent';
import type { JsonPath } from '../../core/syntax/json';
import type { Breakage } from './breakage';
import type { Bridge } from './bridge';
import type { Picking } from './picker';
import { NO_SELECTION, selecting, type Selection } from './selection';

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
  /** Why the current text cannot be shown or edited. */
  broken: Breakage | undefined;
  problems: readonly Problem[];
  /** The version that `problems` are of. */
  lintedVersion: number;
  /** Why `problems` says nothing of the file, as before its first lint pass. */
  lintFailure: string | undefined;
  selection: Selection;
  /** The id of the open panel. */
  panel: string | undefined;
  inspectorOpen: boolean;
  focusRequest: FocusRequest | undefined;
  /** The node that should scroll into view, and perhaps take the focus or be zoomed in on. Its card answers. */
  scrollRequest: { node: string; focus: boolean; legible?: boolean } | undefined;
  /** The last thing said to screen readers. A `visible` one also shows for a moment over the canvas. */
  announcement: { text: string; visible: boolean } | undefined;
  /** What the open picker offers, and how many have been opened. */
  picking: Picking | undefined;
  pickCount: number;
  /** The last key was pressed in a field, so a command that arrives now came from there. */
  keyInField: boolean;
}

export interface PageStore<State extends object = object> {
  readonly state: State;
  readonly host: Bridge;
  set(change: Partial<State>): void;
  /** Returns the function that stops listening. */
  subscribe(listener: (now: State, last: State) => void): () => void;
}

/** An editor's. Code asks for the part of the state that it needs, as in `Store<JobState>`, and fits any store that has it. */
export interface Store<State extends EditorState = EditorState> extends PageStore<State> {
  /** Makes one undo step, and shows it at once. A refusal is shown to the user, and gives false. */
  edit(...intents: Intent[]): boolean;
  /** For each keystroke. `field` is any name that tells the field from the others, and `text` what it now holds. */
  typeInto(field: string, text: string, ...intents: Intent[]): boolean;
}

export function initialEditorState(host: Bridge): EditorState {
  return {
    uri: '',
    text: undefined,
    version: undefined,
    readOnly: true,
    broken: undefined,
    problems: [],
    lintedVersion: -1,
    lintFailure: 'Checking…',
    selection: NO_SELECTION,
    panel: host.remembered<string>('panel'),
    inspectorOpen: false,
    focusRequest: undefined,
    scrollRequest: undefined,
    announcement: undefined,
    picking: undefined,
    pickCount: 0,
    keyInField: false,
  };
}

export const StoreContext = createContext<PageStore | undefined>(undefined);

/** The store of the page that this component is in, which must have `State`. */
export function usePageStore<State extends object = object>(): PageStore<State> {
  const store = useContext(StoreContext);
  if (!store) throw new Error('A page must be inside a StoreContext.');
  return store as PageStore<State>;
}

/** The same, in an editor. */
export function useStore<State extends EditorState = EditorState>(): Store<State> {
  return usePageStore<State>() as Store<State>;
}

/** Makes a hook that selects from one part of the state. What a selector gives must keep its identity. */
export function selectorHook<State extends object, Part = State>(partOf: (state: State) => Part) {
  return function useSelected<Value = Part>(selector?: (part: Part) => Value): Value {
    const store = usePageStore<State>();
    return useSyncExternalStore(store.subscribe, () => {
      const part = partOf(store.state);
      return selector ? selector(part) : (part as unknown as Value);
    });
  };
}

export const useEditor = selectorHook((state: EditorState) => state);

/** Changes some keys of one part of the state, such as `run`. */
export function update<State extends EditorState, Key extends keyof State>(
  store: Store<State>,
  part: Key,
  change: Partial<State[Key]>,
): void {
  store.set({ [part]: { ...store.state[part], ...change } } as Partial<State>);
}

/** As `useState`, for a value that outlives a reload of the window. */
export function useRemembered<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const { host } = usePageStore();
  const [value, setValue] = useState(() => host.remembered<Value>(key) ?? initial);
  const change = (next: Value): void => {
    host.remember(key, next);
    setValue(next);
  };
  return [value, change];
}

export function select(store: Store, nodes: readonly string[]): void {
  store.set({ selection: selecting(store.state.selection, nodes) });
}

/** Selects a node and scrolls to it; with a `path`, also focuses that field. With no node, shows the file's settings. */
export function reveal(store: Store, node: string | undefined, path?: JsonPath): void {
  store.set({
    selection: selecting(store.state.selection, node === undefined ? [] : [node]),
    scrollRequest: node === undefined ? undefined : { node, focus: path === undefined, legible: true },
    focusRequest: path && { node, path },
    inspectorOpen: true,
  });
}

/** Opens a node that the user has just pointed at, and so needs no closer look at. */
export function inspect(store: Store, node: string): void {
  store.set({
    selection: selecting(store.state.selection, [node]),
    scrollRequest: { node, focus: true },
    inspectorOpen: true,
  });
}

export function focusNode(store: Store, node: string): void {
  store.set({ scrollRequest: { node, focus: true } });
}

export function closeInspector(store: Store): void {
  store.set({ inspectorOpen: false, focusRequest: undefined });
}

export function focusDone(store: Store): void {
  store.set({ focusRequest: undefined });
}

export function scrollDone(store: Store): void {
  store.set({ scrollRequest: undefined });
}

export function openPanel(store: Store, panel: string | undefined): void {
  store.host.remember('panel', panel);
  store.set({ panel });
}

export function announce(store: Store, text: string, { visible = false } = {}): void {
  store.set({ announcement: { text, visible } });
}

export function showRefusal(store: Store, error: Error): void {
  announce(store, error.message, { visible: true });
}
