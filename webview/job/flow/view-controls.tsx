import { MiniMap, MiniMapNode, Panel, useReactFlow } from '@xyflow/react';
import { memo, useState, type ReactElement } from 'react';
import { IconButton } from '../../controls/button';
import { remember, remembered } from '../../editor/bridge';
import { useJob } from '../../job-state/store';
import type { FlowNode } from '../../job-state/elements';
import { useFlow } from '../../job-state/flow-store';
import { fitView, zoomIn, zoomOut } from '../../job-state/viewport';

const toneOf = ({ data }: FlowNode): string => `tone-${data.face.tone}`;

/** Moving one block would repaint them all on every frame, so the minimap catches up when a drag ends. */
const MinimapBlock = memo(MiniMapNode, () => useFlow.getState().dragging);

export function ViewControls(): ReactElement | undefined {
  const flow = useReactFlow();
  const isEmpty = useJob(({ graph }) => graph.nodes.length === 0);
  const [minimap, setMinimap] = useState(() => remembered<boolean>('minimap') ?? true);
  if (isEmpty) return undefined;
  const toggleMinimap = (): void => {
    remember('minimap', !minimap);
    setMinimap(!minimap);
  };
  return (
    <>
      <Panel position="bottom-left" className="floating-toolbar" role="group" aria-label="View">
        <IconButton icon="zoom-out" label="Zoom out" onClick={zoomOut} />
        <IconButton icon="zoom-in" label="Zoom in" onClick={zoomIn} />
        <IconButton icon="screen-full" label="Fit to view" onClick={fitView} />
        <IconButton
          icon={minimap ? 'map-filled' : 'map'}
          label={`${minimap ? 'Hide' : 'Show'} the minimap`}
          onClick={toggleMinimap}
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
