import { Background, ReactFlow, SelectionMode, useReactFlow, useViewportStore, type Viewport } from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { useEffect, useMemo, type ReactElement } from 'react';
import { remember, remembered } from '../../editor/bridge';
import { isField } from '../../editor/keys';
import { useEditor } from '../../editor/store';
import { flowId, flowLink, type FlowLink, type FlowNode } from '../../job-state/elements';
import { useFlow } from '../../job-state/flow-store';
import './flow.css';
import { GESTURES } from './gestures';
import { JobNodeView } from './job-node';
import { DrawnLink, Link } from './link';
import { useLinking } from '../editing/linking';
import { SelectionToolbar } from './selection-toolbar';
import { ViewControls } from './view-controls';
import { firstView, GRID, holdFlow, MIN_ZOOM, scrollTo, stayCentred } from '../../job-state/viewport';

const NODE_TYPES = { job: JobNodeView };
const EDGE_TYPES = { link: Link };
const MULTI_SELECT_KEYS = ['Control', 'Meta'];
const SNAP_GRID: [number, number] = [GRID, GRID];
const LARGE_JOB = 100;
const ILLEGIBLE_ZOOM = 0.4;
const FOCUS_FRAMES = 30;

const rememberViewport = (_: unknown, viewport: Viewport): void => remember('viewport', viewport);

const OVERLAYS = (
  <>
    <Background gap={20} size={1.5} />
    <SelectionToolbar />
    <ViewControls />
    <ViewportKeeper />
  </>
);

export function JobFlow(): ReactElement {
  const nodes = useFlow((state) => state.nodes);
  const readOnly = useEditor((state) => state.readOnly);
  const fromAfar = useFlow((state) => state.zoomedOut) && nodes.length > LARGE_JOB;
  return (
    <ReactFlow<FlowNode, FlowLink>
      {...GESTURES}
      className={fromAfar ? 'from-afar' : undefined}
      aria-label="Job graph"
      aria-describedby="canvas-keys"
      nodes={nodes}
      edges={useLinksWithProposal()}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      connectionLineComponent={DrawnLink}
      nodesDraggable={!readOnly}
      nodesConnectable={!readOnly}
      connectOnClick={false}
      edgesFocusable={false}
      disableKeyboardA11y
      deleteKeyCode={null}
      panActivationKeyCode={null}
      multiSelectionKeyCode={MULTI_SELECT_KEYS}
      selectionMode={SelectionMode.Partial}
      nodeDragThreshold={3}
      snapToGrid
      snapGrid={SNAP_GRID}
      panOnScroll
      zoomOnDoubleClick={false}
      minZoom={MIN_ZOOM}
      onMoveEnd={rememberViewport}
    >
      {OVERLAYS}
    </ReactFlow>
  );
}

/** A link that is aimed by keyboard has no pointer to follow, so it is drawn as an edge. */
function useLinksWithProposal(): FlowLink[] {
  const links = useFlow((state) => state.links);
  const aimed = useLinking(({ start, proposal }) => (start === undefined || proposal?.refusal ? undefined : proposal));
  return useMemo(() => {
    if (!aimed) return links;
    const proposed = { ...flowLink(aimed.from, aimed), className: 'proposed', selectable: false };
    return [...links.filter(({ id }) => id !== proposed.id), proposed];
  }, [links, aimed]);
}

/** Restores the view, reports its zoom, and answers requests to show a node. */
function ViewportKeeper(): null {
  const flow = useReactFlow<FlowNode, FlowLink>();
  const request = useEditor((state) => state.scrollRequest);
  const { viewportInitialized } = flow;
  const zoomedOut = useViewportStore(({ transform: [, , zoom] }) => zoom < ILLEGIBLE_ZOOM);

  useEffect(() => useFlow.setState({ zoomedOut }), [zoomedOut]);

  useEffect(() => {
    if (!viewportInitialized) return;
    holdFlow(flow);
    void flow.setViewport(remembered<Viewport>('viewport') ?? firstView());
    return stayCentred();
  }, [flow, viewportInitialized]);

  useEffect(() => {
    if (!request || !viewportInitialized) return;
    scrollTo(request.node, request);
    let frame = 0;
    const focusedAtFirst = document.activeElement;
    // React Flow draws a new node a moment after it hears of it. By then the user may be typing elsewhere.
    const focus = (framesLeft: number): void => {
      if (document.activeElement !== focusedAtFirst && isField(document.activeElement)) return;
      const node = document.querySelector<HTMLElement>(`.react-flow__node[data-id="${flowId(request.node)}"]`);
      node?.focus({ preventScroll: true });
      if (node !== document.activeElement && framesLeft > 0) frame = requestAnimationFrame(() => focus(framesLeft - 1));
    };
    if (request.focus) focus(FOCUS_FRAMES);
    return () => cancelAnimationFrame(frame);
  }, [request, viewportInitialized]);
  return null;
}
