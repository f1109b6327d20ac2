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

/** Something to do with the rows at a link: in the menus of a node, of each of its ports and of a drawn link. */
export interface NodeAction<State extends EditorState> {
  title: string;
  /** A codicon's name. */
  icon: string;
  /** Also a button over the selected node or link. */
  inToolbar?: boolean;
  appliesTo(state: State, link: string): boolean;
  run(store: Store<State>, link: string): void;
}

/** A link, by where it ends: in the job, and on the canvas. */
export interface LinkBadgeProps {
  to: string;
  handle: string;
  x: number;
  y: number;
}

/** What a part of the product, such as running, adds to an editor. */
export interface Feature<State extends EditorState> {
  /** Called once, to follow the host's notices and the store's changes. */
  follow(store: Store<State>): void;
  panels?: Panel[];
  nodeActions?: NodeAction<State>[];
  /** Drawn on each node's lower edge. It should subscribe to its own node's state only. */
  NodeBadge?: ComponentType<{ nodeId: string }>;
  /** Drawn at each output of a node that has several. */
  PortBadge?: ComponentType<{ link: string }>;
  /** Drawn on each link, in SVG. */
  LinkBadge?: ComponentType<LinkBadgeProps>;
  /** Drawn at the end of the editor's toolbar. */
  ToolbarItems?: ComponentType;
  /** May cover the graph, by taking the grid area `surface`. */
  Overlay?: ComponentType;
}
