import { getViewportForBounds, type Viewport, type XYPosition } from '@xyflow/react';
import { heightOf } from '../../core/layout/cards';
import { cornerOf, NODE_HEIGHT, NODE_WIDTH } from '../../core/layout/spots';
import type { Position } from '../../core/model/job';
import type { Store } from '../editor/store';
import type { JobState } from './store';

export const GRID = 10;
export const MIN_ZOOM = 0.05;
/** Below this a card's words cannot be read. */
const LEGIBLE_ZOOM = 0.5;
const MARGIN = 32;
/** Room for the selection's toolbar and for hints. */
const TOP_MARGIN = 64;

export function surfaceBox(): DOMRect {
  return document.querySelector('.surface')?.getBoundingClientRect() ?? new DOMRect();
}

/** The position of a node whose centre is at this point of the window. */
export function spotAt(store: Store<JobState>, point: XYPosition): Position {
  const { x, y } = store.state.flow?.screenToFlowPosition(point, { snapToGrid: false }) ?? point;
  return snapped([x - NODE_WIDTH / 2, y - NODE_HEIGHT / 2]);
}

export function snapped([x, y]: Position): Position {
  return [Math.round(x / GRID) * GRID, Math.round(y / GRID) * GRID];
}

export const zoomIn = (store: Store<JobState>): void => void store.state.flow?.zoomIn();
export const zoomOut = (store: Store<JobState>): void => void store.state.flow?.zoomOut();

export function fitView(store: Store<JobState>): void {
  void store.state.flow?.setViewport(viewOfAll(store, MIN_ZOOM));
}

/** The whole job if it stays legible, and else its start. */
export function firstView(store: Store<JobState>): Viewport {
  const view = viewOfAll(store, LEGIBLE_ZOOM);
  const { positions } = store.state;
  if (positions.size === 0) return view;
  const [left, top] = cornerOf([...positions.values()]).map((at) => at * view.zoom);
  return { ...view, x: Math.max(view.x, MARGIN - (left ?? 0)), y: Math.max(view.y, MARGIN - (top ?? 0)) };
}

/** Pans as little as will show the whole node. */
export function scrollTo(store: Store<JobState>, id: string, { legible = false } = {}): void {
  const position = store.state.positions.get(id);
  const { flow } = store.state;
  if (!flow || !position) return;
  const { x, y, zoom } = flow.getViewport();
  const { width, height } = surfaceBox();
  if (legible && zoom < LEGIBLE_ZOOM) {
    const [centreX, centreY] = [position[0] + NODE_WIDTH / 2, position[1] + NODE_HEIGHT / 2];
    return void flow.setViewport({ x: width / 2 - centreX, y: height / 2 - centreY, zoom: 1 });
  }
  const shift = (start: number, size: number, least: number, most: number): number =>
    Math.max(least - start, Math.min(0, most - start - size));
  const dx = shift(x + position[0] * zoom, NODE_WIDTH * zoom, MARGIN / 2, width - MARGIN / 2);
  const minimap = document.querySelector<HTMLElement>('.react-flow__minimap');
  const nearMinimap = minimap?.offsetParent && x + dx + (position[0] + NODE_WIDTH) * zoom > minimap.offsetLeft;
  const bottom = nearMinimap ? minimap.offsetTop - MARGIN / 2 : height - MARGIN;
  const dy = shift(y + position[1] * zoom, heightOf(store.state.graph, id) * zoom, TOP_MARGIN, bottom);
  if (dx !== 0 || dy !== 0) void flow.setViewport({ x: x + dx, y: y + dy, zoom });
}

/** Keeps the middle row in the middle while a panel opens or closes. Returns the function that stops that. */
export function stayCentred(store: Store<JobState>): () => void {
  let last = surfaceBox().height;
  const observer = new ResizeObserver(() => {
    const { height } = surfaceBox();
    const view = store.state.flow?.getViewport();
    if (height === 0 || height === last) return;
    if (view) void store.state.flow?.setViewport({ ...view, y: view.y + (height - last) / 2 });
    last = height;
  });
  document.querySelectorAll('.surface').forEach((surface) => observer.observe(surface));
  return () => observer.disconnect();
}

function viewOfAll(store: Store<JobState>, minZoom: number): Viewport {
  const { width, height } = surfaceBox();
  const positions = [...store.state.positions.values()];
  if (positions.length === 0 || width === 0) return { x: 2 * MARGIN, y: Math.max(TOP_MARGIN, height / 3), zoom: 1 };
  const [x, y] = cornerOf(positions);
  const right = Math.max(...positions.map(([left]) => left)) + NODE_WIDTH;
  const bottom = Math.max(...[...store.state.positions].map(([id, [, top]]) => top + heightOf(store.state.graph, id)));
  return getViewportForBounds({ x, y, width: right - x, height: bottom - y }, width, height, minZoom, 1, `${MARGIN}px`);
}
