import type { ReactElement } from 'react';
import { titleOf } from '../../core/catalog/catalog';
import { Button, IconButton } from '../controls/button';
import { MenuButton } from '../controls/menu';
import { InspectorFrame } from '../editor/inspector-frame';
import { useEditor } from '../editor/store';
import { Inspector } from '../inspector/inspector';
import { faceOf } from '../job-state/face';
import { useJob } from '../job-state/store';
import { useSelectionActions } from './editing/actions';

export function InspectorPane(): ReactElement {
  const selection = useEditor((state) => state.selection.nodes);
  const node = useJob(({ graph }) => (selection.length === 1 ? graph.node(selection[0]) : undefined));
  const actions = useSelectionActions();
  const several = selection.length > 1;
  const { icon, tone, title } = node
    ? { ...faceOf(node), title: titleOf(node.values) || 'No type' }
    : {
        icon: several ? 'layers' : 'settings-gear',
        tone: 'unknown',
        title: several ? `${selection.length} nodes` : 'Job settings',
      };

  const buttons = (
    <>
      {actions
        .filter(({ group, inToolbar }) => group === 'features' && inToolbar)
        .map(({ title, icon = 'blank', run }) => (
          <IconButton key={title} icon={icon} label={title} onClick={run} />
        ))}
      {actions.length > 0 && <MenuButton label="More actions" items={actions} />}
    </>
  );

  return (
    <InspectorFrame icon={icon} tone={tone} title={title} buttons={buttons}>
      {several ? (
        <div className="several-nodes">
          <p className="dim">{selection.join(', ')}</p>
          {actions.map(({ title, icon, run }) => (
            <Button key={title} look="link" icon={icon} onClick={run}>
              {title}
            </Button>
          ))}
        </div>
      ) : (
        <Inspector />
      )}
    </InspectorFrame>
  );
}
