import { EdgeToolbar, NodeToolbar } from '@xyflow/react';
import type { ReactElement } from 'react';
import { NODE_HEIGHT, NODE_WIDTH } from '../../../core/layout/spots';
import { IconButton } from '../../controls/button';
import type { MenuItem } from '../../controls/menu';
import { roveFocus } from '../../editor/roving-focus';
import { useEditor } from '../../editor/store';
import { linkActions, useSelectionActions } from '../editing/actions';
import { useJob } from '../../job-state/store';
import { flowId, type FlowLink } from '../../job-state/elements';
import { useFlow } from '../../job-state/flow-store';
import { useLinking } from '../editing/linking';

/** The actions over the selected nodes, or over the selected link. */
export function SelectionToolbar(): ReactElement | undefined {
  const selection = useEditor((state) => state.selection);
  const link = useFlow(({ links }) => links.find(({ selected }) => selected));
  const dragging = useFlow((state) => state.dragging);
  const linking = useLinking(({ start, proposal }) => start !== undefined || proposal !== undefined);
  if (dragging || linking) return undefined;
  return selection.length > 0 ? <OverNodes selection={selection} /> : link && <OverLink link={link} />;
}

function OverNodes({ selection }: { selection: readonly string[] }): ReactElement {
  const actions = useSelectionActions().filter(({ inToolbar }) => inToolbar);
  return (
    <NodeToolbar nodeId={selection.map(flowId)} isVisible={actions.length > 0} offset={12}>
      <Actions label="Selected nodes" actions={actions} />
    </NodeToolbar>
  );
}

function OverLink({ link }: { link: FlowLink }): ReactElement | undefined {
  const { graph, positions } = useJob();
  const readOnly = useEditor((state) => state.readOnly);
  if (!link.data || readOnly) return undefined;
  const { end } = link.data;
  const [fromX = 0, fromY = 0] = positions.get(graph.node(end.to)?.[end.handle] ?? '') ?? [];
  const [toX = 0, toY = 0] = positions.get(end.to) ?? [];
  const middle = { x: (fromX + NODE_WIDTH + toX) / 2, y: (fromY + toY + NODE_HEIGHT) / 2 - 12 };
  return (
    <EdgeToolbar edgeId={link.id} {...middle} alignY="bottom" isVisible>
      <Actions label="Selected link" actions={linkActions(end)} />
    </EdgeToolbar>
  );
}

function Actions({ label, actions }: { label: string; actions: readonly MenuItem[] }): ReactElement {
  return (
    <div
      className="floating-toolbar nopan"
      role="toolbar"
      aria-label={label}
      onKeyDown={(event) => roveFocus(event, 'button', 'horizontal')}
    >
      {actions.map(({ title, icon = 'blank', detail, run }, index) => (
        <IconButton
          key={index}
          icon={icon}
          label={title}
          title={detail ? `${title} (${detail})` : title}
          tabIndex={index === 0 ? 0 : -1}
          onClick={run}
        />
      ))}
    </div>
  );
}
