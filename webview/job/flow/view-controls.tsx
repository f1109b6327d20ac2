import { MiniMap, MiniMapNode, Panel, useReactFlow } from '@xyflow/react';
import { memo, useMemo, type ReactElement } from 'react';
import { IconButton } from '../../controls/button';
import { useRemembered, useStore } from '../../editor/store';
import type { FlowNode } from '../../job-state/elements';
import { useJob, type JobState } from '../../job-state/store';
import { fitView, zoomIn, zoomOut } from '../../job-state/viewport';

const toneOf = ({ data }: FlowNode): string => `tone-${data.face.tone}`;

export function ViewControls(): ReactElement | undefined {
  const store = useStore<JobState>();
  const flow = useReactFlow();
  const isEmpty = useJob(({ graph }) => graph.nodes.length === 0);
  const [minimap, setMinimap] = useRemembered('minimap', true);
  // Moving one block would repaint them all on every frame, so the minimap catches up when a drag ends.
  const MinimapBlock = useMemo(() => memo(MiniMapNode, () => store.state.dragged.size > 0), [store]);
  if (isEmpty) return undefined;
  return (
    <>
      <Panel position="bottom-left" className="floating-toolbar" role="group" aria-label="View">
        <IconButton icon="zoom-out" label="Zoom out" onClick={() => zoomOut(store)} />
        <IconButton icon="zoom-in" label="Zoom in" onClick={() => zoomIn(store)} />
        <IconButton icon="screen-full" label="Fit to view" onClick={() => fitView(store)} />
        <IconButton
          icon={minimap ? 'map-filled' : 'map'}
          label={`${minimap ? 'Hide' : 'Show'} the minimap`}
          onClick={() => setMinimap(!minimap)}
        />
      </Panel>
      {minimap && (
        <MiniMap<FlowNode>
          ariaLabel="Minimap"
          width={156}
          height={88}
          pannable
          zoomable
          nodeBorderRadius={12}
          nodeClassName={toneOf}
          nodeComponent={MinimapBlock}
          onClick={(_, { x, y }) => void flow.setCenter(x, y, { zoom: flow.getZoom() })}
        />
      )}
    </>
  );
}
