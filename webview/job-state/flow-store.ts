import type { EdgeChangeset, NodeChangeset } from '@xyflow/react';
import { create } from 'zustand';
import { select, useEditor } from '../editor/store';
import type { LinkEnd } from './placing';
import { showLineage, useJob } from './store';
import { flowLinks, flowNodes, type FlowLink, type FlowNode } from './elements';

const PATH_SAMPLES = 100;

interface FlowState {
  nodes: FlowNode[];
  links: FlowLink[];
  dragging: boolean;
  /** So far that no words can be read. */
  zoomedOut: boolean;
  /** The id of the link that the dragged node would be spliced into. */
  dropLink: string | undefined;
}

/** What React Flow draws: the document, but for the positions of the nodes that are being dragged. */
export const useFlow = create<FlowState>(() => ({
  nodes: [],
  links: [],
  dragging: false,
  zoomedOut: false,
  dropLink: undefined,
}));

export function followDocument(): void {
  useJob.subscribe((now, last) => (now.graph !== last.graph || now.lineage !== last.lineage) && redraw());
  useEditor.subscribe((now, last) => {
    if (now.selection !== last.selection) showLineage(undefined);
    if (now.selection !== last.selection || now.problems !== last.problems) redraw();
  });
}

export function redraw(): void {
  const { graph, positions, lineage } = useJob.getState();
  const { selection, problems } = useEditor.getState();
  const picture = { graph, positions, selection, problems, lit: lineage?.nodes };
  useFlow.setState(({ nodes, links }) => ({
    nodes: unlessSame(nodes, flowNodes(nodes, picture)),
    links: unlessSame(links, flowLinks(links, picture)),
  }));
}

export function changeNodes(changes: NodeChangeset<FlowNode>): void {
  const last = useFlow.getState().nodes;
  const nodes = changes.applyTo(last);
  useFlow.setState({ nodes });
  if (nodes.some((node, index) => node.selected !== last[index]?.selected)) {
    select(nodes.filter(({ selected }) => selected).map(({ data }) => data.node.id));
  }
}

export function changeLinks(changes: EdgeChangeset<FlowLink>): void {
  useFlow.setState(({ links }) => ({ links: changes.applyTo(links) }));
}

export function selectedLinks(): LinkEnd[] {
  return useFlow.getState().links.flatMap(({ selected, data }) => (selected && data ? [data.end] : []));
}

/** The link under a point of the window, even where a node covers it. Of several, as at a fork, the nearest. */
export function linkAt(x: number, y: number): FlowLink | undefined {
  const [nearest] = document
    .elementsFromPoint(x, y)
    .filter((element): element is SVGPathElement => element.matches('.react-flow__edge path'))
    .map((path) => ({ path, distance: distanceTo(path, new DOMPoint(x, y)) }))
    .sort((a, b) => a.distance - b.distance);
  const id = nearest?.path.closest('.react-flow__edge')?.getAttribute('data-id');
  return useFlow.getState().links.find((link) => link.id === id);
}

export function selectOnlyLink(id: string): void {
  useFlow.setState(({ links }) => ({
    links: links.map((link) => (link.selected === (link.id === id) ? link : { ...link, selected: link.id === id })),
  }));
}

function distanceTo(path: SVGPathElement, onScreen: DOMPoint): number {
  const { x, y } = onScreen.matrixTransform(path.getScreenCTM()?.inverse());
  const spacing = path.getTotalLength() / PATH_SAMPLES;
  const points = Array.from({ length: PATH_SAMPLES + 1 }, (_, index) => path.getPointAtLength(index * spacing));
  return Math.min(...points.map((point) => Math.hypot(point.x - x, point.y - y)));
}

/** The id in the job of the node that holds an element. */
export function nodeAround(target: EventTarget | null): string | undefined {
  const id = target instanceof Element && target.closest('.react-flow__node')?.getAttribute('data-id');
  return id ? useFlow.getState().nodes.find((node) => node.id === id)?.data.node.id : undefined;
}

function unlessSame<Item>(last: Item[], next: Item[]): Item[] {
  return last.length === next.length && last.every((item, index) => item === next[index]) ? last : next;
}
