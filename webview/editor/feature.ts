import type { ComponentType } from 'react';
import type { EditorState, Store } from './store';

/** A tab of the panel under the canvas. Its view fills the panel, and is mounted only while it shows. */
export interface Panel {
  id: string;
  title: string;
  View: ComponentType;
  /** Shown after the title, such as a count. */
  Badge?: ComponentType;
}

/** A button of the toolbar over the selected node, and an item of the node's menu. */
export interface NodeAction<State extends EditorState> {
  title: string;
  /** A codicon's name. */
  icon: string;
  appliesTo(state: State, nodeId: string): boolean;
  run(store: Store<State>, nodeId: string): void;
}

/** What a part of the product, such as running, adds to an editor. */
export interface Feature<State extends EditorState> {
  /** Called once, to follow the host's notices and the store's changes. */
  follow(store: Store<State>): void;
  panels?: Panel[];
  nodeActions?: NodeAction<State>[];
  /** Drawn on each node's lower edge. It should subscribe to its own node's state only. */
  NodeBadge?: ComponentType<{ nodeId: string }>;
  /** Drawn at the end of the editor's toolbar. */
  ToolbarItems?: ComponentType;
  /** May cover the graph, by taking the grid area `surface`. */
  Overlay?: ComponentType;
}
