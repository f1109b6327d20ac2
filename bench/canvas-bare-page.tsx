/** The yardstick: React Flow as it comes, with the same nodes, links and view as the canvas under test. */
import { ReactFlow, useEdgesState, useNodesState, Position as Side } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import type { ReactElement } from 'react';
import { createRoot } from 'react-dom/client';
import { parseJob } from '../core/model/job';
import { NODE_HEIGHT, NODE_WIDTH } from '../core/layout/spots';
import type { PageSetup } from './canvas-host';

const { text, viewport } = (window as unknown as { setup: PageSetup }).setup;
const { job } = parseJob(text);

const NODES = job.nodes.map(({ id }) => {
  const [x, y] = job.layout.get(id) ?? [0, 0];
  const sides = { sourcePosition: Side.Right, targetPosition: Side.Left };
  return { id, position: { x, y }, data: { label: id }, width: NODE_WIDTH, height: NODE_HEIGHT, ...sides };
});
const EDGES = job.nodes.flatMap(({ id, input }) => (input ? [{ id, source: input, target: id }] : []));

function BareFlow(): ReactElement {
  const [nodes, , onNodesChange] = useNodesState(NODES);
  const [edges] = useEdgesState(EDGES);
  return (
    <div style={{ position: 'fixed', inset: 0 }}>
      <ReactFlow nodes={nodes} edges={edges} onNodesChange={onNodesChange} defaultViewport={viewport} minZoom={0.05} />
    </div>
  );
}

createRoot(document.body.appendChild(document.createElement('div'))).render(<BareFlow />);
