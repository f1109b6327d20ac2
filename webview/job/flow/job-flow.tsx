import { Background, ReactFlow, SelectionMode, useReactFlow, useViewportStore, type Viewport } from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { useEffect, useMemo, type ReactElement } from 'react';
import { useEditor, useStore } from '../../editor/store';
import type { FlowLink, FlowNode } from '../../job-state/elements';
import { useJob, type JobState } from '../../job-state/store';
import { firstView, GRID, MIN_ZOOM, stayCentred } from '../../job-state/viewport';
import './flow.css';
import { gestures } from './gestures';
import { JobNodeView } from './job-node';
import { DrawnLink, Link } from './link';
import { SelectionToolbar } from './selection-toolbar';
import { useElements } from './use-elements';
import { ViewControls } from './view-controls';

const NODE_TYPES = { job: JobNodeView };
const EDGE_TYPES = { link: Link };
const MULTI_SELECT_KEYS = ['Control', 'Meta'];
const SNAP_GRID: [number, number] = [GRID, GRID];
const LARGE_JOB = 100;
const ILLEGIBLE_ZOOM = 0.4;

const OVERLAYS = (
  <>
    <Background gap={20} size={1.5} />
    <SelectionToolbar />
    <ViewControls />
    <ViewportKeeper />
  </>
);

export function JobFlow(): ReactElement {
  const store = useStore<JobState>();
  const { nodes, links } = useElements();
  const handlers = useMemo(() => gestures(store), [store]);
  const readOnly = useEditor((state) => state.readOnly);
  const fromAfar = useJob((state) => state.zoomedOut) && nodes.length > LARGE_JOB;
  return (
    <ReactFlow<FlowNode, FlowLink>
      {...handlers}
      className={fromAfar ? 'from-afar' : undefined}
      aria-label="Job graph"
      aria-describedby="canvas-keys"
      nodes={nodes}
      edges={links}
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
    >
      {OVERLAYS}
    </ReactFlow>
  );
}

/** Restores the view, and reports its zoom. */
function ViewportKeeper(): null {
  const store = useStore<JobState>();
  const flow = useReactFlow<FlowNode, FlowLink>();
  const { viewportInitialized } = flow;
  const zoomedOut = useViewportStore(({ transform: [, , zoom] }) => zoom < ILLEGIBLE_ZOOM);

  useEffect(() => store.set({ zoomedOut }), [store, zoomedOut]);

  useEffect(() => {
    if (!viewportInitialized) return;
    void flow.setViewport(store.host.remembered<Viewport>('viewport') ?? firstView(store));
    store.set({ flow });
    return stayCentred(store);
  }, [store, flow, viewportInitialized]);

  return null;
}
