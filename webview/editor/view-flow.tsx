import {
  Background,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
  type Edge,
  type EdgeTypes,
  type Node,
  type NodeTypes,
} from '@xyflow/react';
import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { IconButton } from '../controls/button';
import { DIRECTIONS, neighbourOf } from './arrows';
import './view-flow.css';

const MIN_ZOOM = 0.1;
const LEGIBLE_ZOOM = 0.7;
const MARGIN = 32;

export interface Picture<N extends Node, E extends Edge> {
  /** Each with its size. */
  nodes: N[];
  edges: E[];
  /** The ids of those that the first view must hold. By default all. */
  focus?: string[];
}

interface ViewFlowProps<N extends Node, E extends Edge> {
  id: string;
  label: string;
  picture: Picture<N, E>;
  nodeTypes: NodeTypes;
  edgeTypes?: EdgeTypes;
  /** When it changes, the view is fitted again. */
  scene?: string;
  /** It is kept in view, and is the graph's one stop for Tab. */
  selected?: string;
  onSelect?(id: string | undefined): void;
  /** By a double click or Enter. */
  onOpen?(id: string): void;
}

/** A graph to look at and not to change. The arrows move among its cards. */
export function ViewFlow<N extends Node, E extends Edge>(props: ViewFlowProps<N, E>): ReactElement {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow<N extends Node, E extends Edge>(props: ViewFlowProps<N, E>): ReactElement {
  const { id, label, picture, nodeTypes, edgeTypes, scene, selected, onSelect, onOpen } = props;
  const flow = useReactFlow<N, E>();
  const surface = useRef<HTMLDivElement>(null);
  const [width, height] = [useViewportStore((state) => state.width), useViewportStore((state) => state.height)];
  const isReady = flow.viewportInitialized && width > 0;

  const fit = (ids?: string[]): void => {
    const shown = picture.nodes.filter((node) => ids?.includes(node.id) ?? true);
    if (shown.length === 0) return;
    const box = boxOf(shown);
    const room = Math.min(1, (width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
    const zoom = Math.max(MIN_ZOOM, room);
    void flow.setCenter(box.x + box.width / 2, box.y + box.height / 2, { zoom });
  };
  const scrollTo = (wanted: string | undefined): void => {
    const node = picture.nodes.find((each) => each.id === wanted);
    if (!node) return;
    const [box, { x, y, zoom }] = [boxOf([node]), flow.getViewport()];
    const [left, top] = [x + box.x * zoom, y + box.y * zoom];
    if (left >= 0 && top >= 0 && left + box.width * zoom <= width && top + box.height * zoom <= height) return;
    void flow.setCenter(box.x + box.width / 2, box.y + box.height / 2, { zoom: Math.max(zoom, LEGIBLE_ZOOM) });
  };
  // Until the user has moved the view, it follows the room that it has.
  const isMoved = useRef(false);
  const fitScene = useEffectEvent(() => isMoved.current || fit(picture.focus));
  const showSelected = useEffectEvent(() => scrollTo(selected));
  useEffect(() => void (isMoved.current = false), [scene]);
  useEffect(() => void (isReady && fitScene()), [isReady, scene, width, height]);
  useEffect(() => void (isReady && showSelected()), [isReady, selected]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { target, key } = event;
    const card = target instanceof HTMLElement && target.matches('.react-flow__node') ? target.dataset.id : undefined;
    if (card === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = DIRECTIONS[key];
    if (direction) {
      const corners = new Map(picture.nodes.map(({ id, position: { x, y } }) => [id, [x, y] as const]));
      const next = neighbourOf(card, direction, corners) ?? card;
      surface.current?.querySelector<HTMLElement>(`[data-id="${CSS.escape(next)}"]`)?.focus({ preventScroll: true });
      scrollTo(next);
      onSelect?.(next);
    } else if (key === 'Enter') onOpen?.(card);
    else if (key === ' ' || key === 'Escape') onSelect?.(key === ' ' ? card : undefined);
    else return;
    event.preventDefault();
  };

  const stop = picture.nodes.some((node) => node.id === selected)
    ? selected
    : (picture.focus?.[0] ?? picture.nodes[0]?.id);
  const nodes = picture.nodes.map((node) => ({
    ...node,
    // Without it, React Flow forgets the ports of a node that it is given again.
    measured: { width: node.width, height: node.height },
    selected: node.id === selected,
    domAttributes: { ...node.domAttributes, tabIndex: node.id === stop ? 0 : -1 },
  }));
  const zoom = (change: () => unknown) => (): void => {
    isMoved.current = true;
    change();
  };
  return (
    <ReactFlow<N, E>
      id={id}
      ref={surface}
      className="view-flow"
      aria-label={label}
      nodes={nodes}
      edges={picture.edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      disableKeyboardA11y
      deleteKeyCode={null}
      panActivationKeyCode={null}
      zoomOnDoubleClick={false}
      panOnScroll
      minZoom={MIN_ZOOM}
      onKeyDown={onKeyDown}
      onMove={(event) => event && (isMoved.current = true)}
      onNodeClick={(_, node) => onSelect?.(node.id)}
      onNodeDoubleClick={(_, node) => onOpen?.(node.id)}
      onPaneClick={() => onSelect?.(undefined)}
    >
      <Background id={id} gap={20} size={1.5} />
      <Panel position="bottom-left" className="floating-toolbar" role="group" aria-label="View">
        <IconButton icon="zoom-out" label="Zoom out" onClick={zoom(flow.zoomOut)} />
        <IconButton icon="zoom-in" label="Zoom in" onClick={zoom(flow.zoomIn)} />
        <IconButton icon="screen-full" label="Fit to view" onClick={zoom(() => fit())} />
      </Panel>
    </ReactFlow>
  );
}

function boxOf(nodes: readonly Node[]): { x: number; y: number; width: number; height: number } {
  const [x, y] = [
    Math.min(...nodes.map(({ position }) => position.x)),
    Math.min(...nodes.map(({ position }) => position.y)),
  ];
  const right = Math.max(...nodes.map(({ position, width = 0 }) => position.x + width));
  const bottom = Math.max(...nodes.map(({ position, height = 0 }) => position.y + height));
  return { x, y, width: right - x, height: bottom - y };
}
