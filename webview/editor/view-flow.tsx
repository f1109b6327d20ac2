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
  type Rect,
} from '@xyflow/react';
import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { IconButton } from '../controls/button';
import { DIRECTIONS, neighbourOf } from './arrows';
import './view-flow.css';

const MIN_ZOOM = 0.1;
/** Below this a card's words cannot be read. */
const LEGIBLE_ZOOM = 0.45;
const CLOSE_ZOOM = 0.8;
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
  const clicked = useRef<string>(undefined);
  const [width, height] = [useViewportStore((state) => state.width), useViewportStore((state) => state.height)];
  const isReady = flow.viewportInitialized && width > 0;

  const boxAround = (ids?: (string | undefined)[]): Rect | undefined =>
    boxOf(picture.nodes.filter((node) => ids?.includes(node.id) ?? true));
  const centre = (box: Rect, zoom: number): void =>
    void flow.setCenter(box.x + box.width / 2, box.y + box.height / 2, { zoom });
  /** Where all that cannot be read at once, it shows `anchor` instead. */
  const fit = (ids?: string[], anchor?: string): void => {
    const [box, close] = [boxAround(ids), boxAround([anchor])];
    if (!box) return;
    const zoom = Math.min(1, (width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
    if (close && zoom < LEGIBLE_ZOOM) centre(close, CLOSE_ZOOM);
    else centre(box, Math.max(MIN_ZOOM, zoom));
  };
  const scrollTo = (wanted: string | undefined): void => {
    const [box, { x, y, zoom }] = [boxAround([wanted]), flow.getViewport()];
    if (!box) return;
    const [left, top] = [x + box.x * zoom, y + box.y * zoom];
    const isInView = left >= 0 && top >= 0 && left + box.width * zoom <= width && top + box.height * zoom <= height;
    // A card that was just clicked must stay under the pointer, for a second click.
    if (wanted === clicked.current || (isInView && zoom >= LEGIBLE_ZOOM)) return;
    centre(box, zoom < LEGIBLE_ZOOM ? CLOSE_ZOOM : zoom);
  };
  // Until the user has moved the view, it follows the room that it has.
  const isMoved = useRef(false);
  const fitScene = useEffectEvent(() => isMoved.current || fit(picture.focus, selected));
  const showSelected = useEffectEvent(() => {
    scrollTo(selected);
    clicked.current = undefined;
  });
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
      clicked.current = undefined;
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
      onNodeClick={(_, node) => onSelect?.((clicked.current = node.id))}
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

function boxOf(nodes: readonly Node[]): Rect | undefined {
  if (nodes.length === 0) return undefined;
  const [x, y] = [
    Math.min(...nodes.map(({ position }) => position.x)),
    Math.min(...nodes.map(({ position }) => position.y)),
  ];
  const right = Math.max(...nodes.map(({ position, width = 0 }) => position.x + width));
  const bottom = Math.max(...nodes.map(({ position, height = 0 }) => position.y + height));
  return { x, y, width: right - x, height: bottom - y };
}
