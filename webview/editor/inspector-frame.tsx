import type { KeyboardEvent, ReactElement, ReactNode } from 'react';
import { IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { useSash } from './sash';
import { closeInspector, useStore } from './store';
import { focusSurface } from './surface';

interface InspectorFrameProps {
  icon: string;
  tone: string;
  title: string;
  /** Shown in the header, before the button that closes it. */
  buttons?: ReactNode;
  children: ReactNode;
}

export function InspectorFrame({ icon, tone, title, buttons, children }: InspectorFrameProps): ReactElement {
  const store = useStore();
  const [width, sash] = useSash({ label: 'Width of the inspector', edge: 'left', initial: 340, least: 260 });
  const close = (): void => {
    closeInspector(store);
    focusSurface(store);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape' && !event.defaultPrevented) focusSurface(store);
  };
  return (
    <aside className="inspector-pane" aria-label="Inspector" style={{ width }} onKeyDown={onKeyDown}>
      <header className={`tone-${tone}`}>
        <Icon name={icon} className="tone-icon" />
        <h2>{title}</h2>
        {buttons}
        <IconButton icon="close" label="Close the inspector" onClick={close} />
      </header>
      <div className="inspector-scroll">{children}</div>
      {sash}
    </aside>
  );
}
