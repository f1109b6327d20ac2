import type { KeyboardEvent, ReactElement } from 'react';
import { Button, IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { MenuButton } from '../controls/menu';
import { useSash } from '../editor/sash';
import { closeInspector, useEditor } from '../editor/store';
import { focusSurface } from '../editor/surface';
import { Inspector } from '../inspector/inspector';
import { useSelectionActions } from './actions';
import { faceOf } from './face';
import { useJob } from './store';

export function InspectorPane(): ReactElement {
  const selection = useEditor((state) => state.selection);
  const node = useJob(({ graph }) => (selection.length === 1 ? graph.node(selection[0]) : undefined));
  const actions = useSelectionActions();
  const [width, sash] = useSash({ label: 'Width of the inspector', edge: 'left', initial: 340, least: 260 });
  const several = selection.length > 1;
  const { icon, tone, title } = node
    ? faceOf(node)
    : {
        icon: several ? 'layers' : 'settings-gear',
        tone: 'unknown',
        title: several ? `${selection.length} nodes` : 'Job settings',
      };

  const close = (): void => {
    closeInspector();
    focusSurface();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape' && !event.defaultPrevented) focusSurface();
  };

  return (
    <aside className="inspector-pane" aria-label="Inspector" style={{ width }} onKeyDown={onKeyDown}>
      <header className={`tone-${tone}`}>
        <Icon name={icon} className="tone-icon" />
        <h2>{title}</h2>
        {actions
          .filter(({ group }) => group === 'features')
          .map(({ title, icon = 'blank', run }) => (
            <IconButton key={title} icon={icon} label={title} onClick={run} />
          ))}
        {actions.length > 0 && <MenuButton label="More actions" items={actions} />}
        <IconButton icon="close" label="Close the inspector" onClick={close} />
      </header>
      <div className="inspector-scroll">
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
      </div>
      {sash}
    </aside>
  );
}
