import type { ReactElement } from 'react';
import { fileStem } from '../../core/protocol/canvas';
import { IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { withKey } from '../editor/keys';
import { closeInspector, reveal, useEditor, useStore } from '../editor/store';
import { useJob } from '../job-state/store';
import { commandItem, type CommandName } from './commands';
import { FEATURES, type JobEditorState } from './editing/features';
import { togglePalette } from './palette';

export function Toolbar(): ReactElement {
  const store = useStore<JobEditorState>();
  const paletteOpen = useJob((state) => state.paletteOpen);
  const readOnly = useEditor((state) => state.readOnly);
  const uri = useEditor((state) => state.uri);
  const name = useJob(({ document }) => document.job.name);
  const settingsOpen = useEditor((state) => state.inspectorOpen && state.selection.nodes.length === 0);
  return (
    <header className="toolbar">
      <IconButton
        icon={paletteOpen ? 'layout-sidebar-left' : 'layout-sidebar-left-off'}
        label={`${paletteOpen ? 'Hide' : 'Show'} the palette`}
        onClick={() => togglePalette(store)}
      />
      <button
        type="button"
        className="job-name"
        title="Name, parameters, on_failure and Spark settings"
        aria-expanded={settingsOpen}
        onClick={() => (settingsOpen ? closeInspector(store) : reveal(store, undefined))}
      >
        <span>{name || fileStem(uri)}</span>
        <span className="sr-only">: job settings</span>
        <Icon name="settings-gear" />
      </button>
      <span className="toolbar-gap" />
      <CommandButton name="addNode" label="Add a node" disabled={readOnly} />
      <CommandButton name="layOut" label="Tidy the layout" disabled={readOnly} />
      <span className="toolbar-divider" />
      <CommandButton name="undo" label="Undo" />
      <CommandButton name="redo" label="Redo" />
      <CommandButton name="commands" label="Commands" icon="search" />
      <span className="toolbar-divider" />
      {FEATURES.map(({ ToolbarItems }, index) => ToolbarItems && <ToolbarItems key={index} />)}
    </header>
  );
}

function CommandButton(props: { name: CommandName; label: string; icon?: string; disabled?: boolean }): ReactElement {
  const store = useStore<JobEditorState>();
  const { name, label, disabled } = props;
  const { icon = props.icon ?? 'blank', run } = commandItem(store, name);
  return <IconButton icon={icon} label={label} title={withKey(label, name)} disabled={disabled} onClick={run} />;
}
