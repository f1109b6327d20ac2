import { EdgeToolbar, NodeToolbar } from '@xyflow/react';
import type { ReactElement } from 'react';
import { NODE_HEIGHT, NODE_WIDTH } from '../../../core/layout/spots';
import { IconButton } from '../../controls/button';
import type { MenuItem } from '../../controls/menu';
import { roveFocus } from '../../editor/roving-focus';
import { useEditor, useStore } from '../../editor/store';
import { flowId, linkId } from '../../job-state/elements';
import { sourceOf, type LinkEnd } from '../../job-state/placing';
import { selectedLinks, useJob, useLinking } from '../../job-state/store';
import { linkActions, useSelectionActions } from '../editing/actions';
import type { JobEditorState } from '../editing/features';

/** The actions over the selected nodes, or over the selected link. */
export function SelectionToolbar(): ReactElement | undefined {
  const selection = useEditor((state) => state.selection);
  const graph = useJob((state) => state.graph);
  const [link] = selectedLinks({ selection, graph });
  const dragging = useJob(({ dragged }) => dragged.size > 0);
  const linking = useLinking(({ start, proposal }) => start !== undefined || proposal !== undefined);
  if (dragging || linking) return undefined;
  return selection.nodes.length > 0 ? <OverNodes selection={selection.nodes} /> : link && <OverLink end={link} />;
}

function OverNodes({ selection }: { selection: readonly string[] }): ReactElement {
  const actions = useSelectionActions().filter(({ inToolbar }) => inToolbar);
  return (
    <NodeToolbar nodeId={selection.map(flowId)} isVisible={actions.length > 0} offset={12}>
      <Actions label="Selected nodes" actions={actions} />
    </NodeToolbar>
  );
}

function OverLink({ end }: { end: LinkEnd }): ReactElement | undefined {
  const store = useStore<JobEditorState>();
  const graph = useJob((state) => state.graph);
  const positions = useJob((state) => state.positions);
  const readOnly = useEditor((state) => state.readOnly);
  if (readOnly) return undefined;
  const [fromX = 0, fromY = 0] = positions.get(sourceOf(graph, end)?.id ?? '') ?? [];
  const [toX = 0, toY = 0] = positions.get(end.to) ?? [];
  const middle = { x: (fromX + NODE_WIDTH + toX) / 2, y: (fromY + toY + NODE_HEIGHT) / 2 - 12 };
  return (
    <EdgeToolbar edgeId={linkId(end)} {...middle} alignY="bottom" isVisible>
      <Actions label="Selected link" actions={linkActions(store, end).filter(({ inToolbar }) => inToolbar)} />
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
