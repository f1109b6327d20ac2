import type { ReactElement } from 'react';
import { IconButton } from '../controls/button';
import type { Panel } from './feature';
import { roveFocus } from './roving-focus';
import { useSash } from './sash';
import { openPanel, useEditor } from './store';
import { focusSurface } from './surface';

export function togglePanel(panel: string): void {
  if (useEditor.getState().panel === panel) closePanel();
  else focusPanel(panel);
}

/** Opens the panel, and focuses the element in it that has `data-first-focus`. */
export function focusPanel(panel: string): void {
  openPanel(panel);
  requestAnimationFrame(() => {
    const view = document.getElementById('panel-view');
    if (!document.hasFocus() || view?.contains(document.activeElement)) return;
    (view?.querySelector<HTMLElement>('[data-first-focus]') ?? view)?.focus();
  });
}

function closePanel(): void {
  if (document.activeElement?.closest('.bottom-panel')) focusSurface();
  openPanel(undefined);
}

/** Its tabs always show, so that a closed panel is one click away. */
export function BottomPanel({ panels }: { panels: readonly Panel[] }): ReactElement {
  const openId = useEditor((state) => state.panel);
  const open = panels.find(({ id }) => id === openId);
  const [height, sash] = useSash({ label: 'Height of the panel', edge: 'top', initial: 280, least: 120 });
  return (
    <section
      className="bottom-panel"
      aria-label="Panel"
      style={open && { height }}
      onKeyDown={(event) => event.key === 'Escape' && !event.defaultPrevented && focusSurface()}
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
              onClick={() => openPanel(panel === open ? undefined : panel.id)}
            >
              {panel.title}
              {panel.Badge && <panel.Badge />}
            </button>
          ))}
        </div>
        {open && <IconButton icon="close" label="Close the panel" onClick={closePanel} />}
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
