import { useEffect, useState, type MouseEvent, type ReactElement } from 'react';
import { Icon } from '../controls/icon';
import { Menu, type MenuItem } from '../controls/menu';
import { Announcer } from '../editor/announcer';
import { keyLabel } from '../editor/keys';
import { select, useEditor, useStore, type Store } from '../editor/store';
import { catchStrayFocus } from '../editor/surface';
import { linkAt, nodeAround, outputAround } from '../job-state/hit-testing';
import { showLineage, useJob, useLinking } from '../job-state/store';
import { spotAt } from '../job-state/viewport';
import { commandItem } from './commands';
import { linkActions, portActions, selectionActions } from './editing/actions';
import { pasteAt } from './editing/clipboard';
import type { JobEditorState } from './editing/features';
import { nameOfEnd, nextOutput } from './editing/linking';
import { onSurfaceBlur, onSurfaceFocus, onSurfaceKey } from './editing/navigation';
import { pickNodeToAdd } from './editing/pickers';
import { EmptyJob } from './empty-job';
import { JobFlow } from './flow/job-flow';

/** The graph, and all that floats over it. */
export function Surface(): ReactElement {
  const store = useStore<JobEditorState>();
  const isEmpty = useJob(({ graph }) => graph.nodes.length === 0);
  const readOnly = useEditor((state) => state.readOnly);
  const [menu, setMenu] = useState<{ items: MenuItem[]; anchor: DOMRect }>();

  useEffect(catchStrayFocus, []);

  const onContextMenu = (event: MouseEvent): void => {
    event.preventDefault();
    setMenu({ items: menuItemsFor(store, event), anchor: new DOMRect(event.clientX, event.clientY) });
  };

  return (
    <main
      className="surface"
      tabIndex={-1}
      onKeyDown={(event) => onSurfaceKey(store, event)}
      onFocus={(event) => onSurfaceFocus(store, event)}
      onBlur={(event) => onSurfaceBlur(store, event)}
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

function menuItemsFor(store: Store<JobEditorState>, { target, clientX: x, clientY: y }: MouseEvent): MenuItem[] {
  const { selection, readOnly } = store.state;
  const output = outputAround(target);
  if (output !== undefined && !readOnly) return portActions(store, output);
  const node = nodeAround(target);
  if (node !== undefined) {
    if (!selection.nodes.includes(node)) select(store, [node]);
    return selectionActions(store);
  }
  const viewing = [commandItem(store, 'fitView'), commandItem(store, 'settings')];
  if (readOnly) return viewing;
  const link = linkAt(x, y);
  if (link) return linkActions(store, link);
  const position = spotAt(store, { x, y });
  return [
    {
      ...commandItem(store, 'addNode'),
      group: 'add',
      run: () => pickNodeToAdd(store, { kind: 'at', position }, { x, y }),
    },
    { title: 'Paste', icon: 'clippy', group: 'add', run: () => pasteAt(store, position) },
    commandItem(store, 'layOut'),
    ...viewing,
  ];
}

function Hint(): ReactElement | undefined {
  const store = useStore<JobEditorState>();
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
    const cDoes = proposal || nextOutput(store, start) === undefined ? 'link' : 'other port';
    return (
      <div className="hint link-hint">
        <span>
          Link <strong>{start}</strong> to {proposal ? <strong>{nameOfEnd(store, proposal)}</strong> : '…'}
        </span>
        <span>
          <kbd>Tab</kbd> next&ensp;<kbd>{keyLabel('connect')}</kbd> {cDoes}&ensp;<kbd>Esc</kbd> cancel
        </span>
      </div>
    );
  }
  if (column === undefined) return undefined;
  return (
    <button
      type="button"
      className="hint lineage-hint"
      title="Stop showing it"
      onClick={() => showLineage(store, undefined)}
    >
      <span>
        Lineage of <strong>{column}</strong>
      </span>
      <Icon name="close" />
    </button>
  );
}
