import type { ReactElement } from 'react';
import { IconButton } from '../controls/button';
import type { Panel } from './feature';
import { roveFocus } from './roving-focus';
import { useSash } from './sash';
import { openPanel, useEditor, useStore, type Store } from './store';
import { focusSurface } from './surface';

export function togglePanel(store: Store, panel: string): void {
  if (store.state.panel === panel) closePanel(store);
  else focusPanel(store, panel);
}

/** Opens the panel, and focuses the element in it that has `data-first-focus`. */
export function focusPanel(store: Store, panel: string): void {
  openPanel(store, panel);
  requestAnimationFrame(() => {
    const view = document.getElementById('panel-view');
    if (!document.hasFocus() || view?.contains(document.activeElement)) return;
    (view?.querySelector<HTMLElement>('[data-first-focus]') ?? view)?.focus();
  });
}

function closePanel(store: Store): void {
  if (document.activeElement?.closest('.bottom-panel')) focusSurface(store);
  openPanel(store, undefined);
}

/** Its tabs always show, so that a closed panel is one click away. */
export function BottomPanel({ panels }: { panels: readonly Panel[] }): ReactElement {
  const store = useStore();
  const openId = useEditor((state) => state.panel);
  const open = panels.find(({ id }) => id === openId);
  const [height, sash] = useSash({ label: 'Height of the panel', edge: 'top', initial: 280, least: 120 });
  return (
    <section
      className="bottom-panel"
      aria-label="Panel"
      style={open && { height }}
      onKeyDown={(event) => event.key === 'Escape' && !event.defaultPrevented && focusSurface(store)}
    >
      <header>
        <div role="tablist" aria-label="Panels" onKeyDown={(event) => roveFocus(event, '[role=tab]', 'horizontal')}>
          {panels.map((panel) => (
            <button
              key={panel.id}
              id={`panel-tab-${panel.id}`}
              type="button"
              role="tab"
              aria-selected={panel === open}
              aria-controls={panel === open ? 'panel-view' : undefined}
              tabIndex={panel === (open ?? panels[0]) ? 0 : -1}
              onClick={() => openPanel(store, panel === open ? undefined : panel.id)}
            >
              {panel.title}
              {panel.Badge && <panel.Badge />}
            </button>
          ))}
        </div>
        {open && <IconButton icon="close" label="Close the panel" onClick={() => closePanel(store)} />}
      </header>
      {open && (
        <div id="panel-view" role="tabpanel" aria-labelledby={`panel-tab-${open.id}`} tabIndex={-1}>
          <open.View />
        </div>
      )}
      {open && sash}
    </section>
  );
}
