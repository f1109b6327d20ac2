import { useEffect, useState, type MouseEvent, type ReactElement } from 'react';
import { Icon } from '../controls/icon';
import { Menu, type MenuItem } from '../controls/menu';
import { Announcer } from '../editor/announcer';
import { keyLabel } from '../editor/keys';
import { select, useEditor } from '../editor/store';
import { catchStrayFocus } from '../editor/surface';
import { linkActions, selectionActions } from './editing/actions';
import { pasteAt } from './editing/clipboard';
import { commandItem } from './commands';
import { EmptyJob } from './empty-job';
import { linkAt, nodeAround } from '../job-state/flow-store';
import { JobFlow } from './flow/job-flow';
import { nameOfEnd, useLinking } from './editing/linking';
import { onSurfaceBlur, onSurfaceFocus, onSurfaceKey } from './editing/navigation';
import { spotAt } from '../job-state/viewport';
import { pickNodeToAdd } from './editing/pickers';
import { showLineage, useJob } from '../job-state/store';

/** The graph, and all that floats over it. */
export function Surface(): ReactElement {
  const isEmpty = useJob(({ graph }) => graph.nodes.length === 0);
  const readOnly = useEditor((state) => state.readOnly);
  const [menu, setMenu] = useState<{ items: MenuItem[]; anchor: DOMRect }>();

  useEffect(catchStrayFocus, []);

  const onContextMenu = (event: MouseEvent): void => {
    event.preventDefault();
    setMenu({ items: menuItemsFor(event), anchor: new DOMRect(event.clientX, event.clientY) });
  };

  return (
    <main
      className="surface"
      tabIndex={-1}
      onKeyDown={onSurfaceKey}
      onFocus={onSurfaceFocus}
      onBlur={onSurfaceBlur}
      onContextMenu={onContextMenu}
    >
      {isEmpty && !readOnly && <EmptyJob />}
      <JobFlow />
      <Hint />
      <Announcer />
      {menu && <Menu label="Actions" {...menu} onClose={() => setMenu(undefined)} />}
      <p id="canvas-keys" hidden>
        Tab or the arrows move between nodes. Enter edits one. {keyLabel('connect')} starts a link.{' '}
        {keyLabel('commands')} lists every command.
      </p>
    </main>
  );
}

function menuItemsFor({ target, clientX: x, clientY: y }: MouseEvent): MenuItem[] {
  const { selection, readOnly } = useEditor.getState();
  const node = nodeAround(target);
  if (node !== undefined) {
    if (!selection.includes(node)) select([node]);
    return selectionActions();
  }
  const viewing = [commandItem('fitView'), commandItem('settings')];
  if (readOnly) return viewing;
  const link = linkAt(x, y)?.data?.end;
  if (link) return linkActions(link);
  const position = spotAt({ x, y });
  return [
    { ...commandItem('addNode'), group: 'add', run: () => pickNodeToAdd({ kind: 'at', position }, { x, y }) },
    { title: 'Paste', icon: 'clippy', group: 'add', run: () => pasteAt(position) },
    commandItem('layOut'),
    ...viewing,
  ];
}

function Hint(): ReactElement | undefined {
  const { start, proposal } = useLinking();
  const column = useJob(({ lineage }) => lineage?.column);
  if (proposal?.refusal) {
    return (
      <div className="hint link-refusal">
        <Icon name="circle-slash" className="severity-error" />
        {proposal.refusal}
      </div>
    );
  }
  if (start !== undefined) {
    return (
      <div className="hint link-hint">
        <span>
          Link <strong>{start}</strong> to {proposal ? <strong>{nameOfEnd(proposal)}</strong> : '…'}
        </span>
        <span>
          <kbd>Tab</kbd> next&ensp;<kbd>{keyLabel('connect')}</kbd> link&ensp;<kbd>Esc</kbd> cancel
        </span>
      </div>
    );
  }
  if (column === undefined) return undefined;
  return (
    <button type="button" className="hint lineage-hint" title="Stop showing it" onClick={() => showLineage(undefined)}>
      <span>
        Lineage of <strong>{column}</strong>
      </span>
      <Icon name="close" />
    </button>
  );
}
