import type { ReactElement } from 'react';
import { commandNotice, fileStem, historyRequest, openPanelNotice, revealNotice } from '../../core/protocol/canvas';
import { notebooksNotice, scopeNotice, stepTablesRequest } from '../../core/protocol/pipeline-editor';
import { IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { followAnalysis } from '../editor/analysis';
import { BottomPanel, focusPanel, togglePanel } from '../editor/bottom-panel';
import type { Bridge } from '../editor/bridge';
import { BrokenBanner } from '../editor/broken-banner';
import { createStore } from '../editor/create-store';
import type { Panel } from '../editor/feature';
import { ISSUES_PANEL } from '../editor/issues-panel';
import { withKey } from '../editor/keys';
import { closeInspector, reveal, useEditor, useStore, type Store } from '../editor/store';
import { catchStrayFocus } from '../editor/surface';
import { RunBadge, RunButton } from '../run/feature';
import { followRuns } from '../run/run-store';
import { deleteStep } from './actions';
import { Lanes } from './lanes';
import './pipeline-editor.css';
import { PipelineRunPanel } from './run-panel';
import { ScheduleButton } from './schedule';
import { StepInspector } from './step-inspector';
import { initialPipelineState, PIPELINE_LANGUAGE, selectedStep, usePipeline, type PipelineState } from './store';
import { followTableChanges, TablesPanel } from './tables-panel';
import { UnfinishedBanner } from './unfinished-banner';

const PANELS: Panel[] = [
  ISSUES_PANEL,
  { id: 'run', title: 'Run', Badge: RunBadge, View: PipelineRunPanel },
  { id: 'tables', title: 'Tables', View: TablesPanel },
];

/** Those of the `jobgraph.canvas.*` commands that mean something here. */
const COMMANDS: Record<string, (store: Store<PipelineState>) => void> = {
  undo: (store) => void store.host.ask(historyRequest, { action: 'undo' }),
  redo: (store) => void store.host.ask(historyRequest, { action: 'redo' }),
  toggleIssues: (store) => togglePanel(store, 'issues'),
  delete(store) {
    const step = selectedStep(store.state);
    if (step && document.activeElement?.matches('.step')) deleteStep(store, step);
  },
};

export function createPipelineStore(host: Bridge): Store<PipelineState> {
  const store = createStore(host, initialPipelineState(host), PIPELINE_LANGUAGE);
  host.listen(commandNotice, ({ command }) => COMMANDS[command]?.(store));
  host.listen(openPanelNotice, ({ panel }) => focusPanel(store, panel));
  host.listen(revealNotice, ({ node, path }) => reveal(store, node, path));
  host.listen(notebooksNotice, ({ notebooks }) => store.set({ notebooks }));
  host.listen(scopeNotice, (scope) => store.set({ scope }));
  catchStrayFocus();
  followRuns(store);
  followTableChanges(store);
  followAnalysis(store, () => {
    // A pipeline that is not on disk has no files to tell them by.
    void store.host
      .ask(stepTablesRequest, {})
      .catch(() => [])
      .then((tables) => store.set({ tables }));
  });
  return store;
}

export function PipelineEditor(): ReactElement | undefined {
  const loaded = useEditor((state) => state.text !== undefined);
  const inspectorOpen = useEditor((state) => state.inspectorOpen);
  const broken = usePipeline((state) => state.broken);
  if (!loaded) return undefined;
  return (
    <div className="editor">
      <Toolbar />
      {broken ? <BrokenBanner {...broken} /> : <UnfinishedBanner />}
      <Lanes />
      {inspectorOpen && <StepInspector />}
      <BottomPanel panels={PANELS} />
    </div>
  );
}

function Toolbar(): ReactElement {
  const store = useStore<PipelineState>();
  const uri = useEditor((state) => state.uri);
  const name = usePipeline(({ document }) => document.pipeline.name);
  const settingsOpen = useEditor((state) => state.inspectorOpen && state.selection.nodes.length === 0);
  return (
    <header className="toolbar">
      <button
        type="button"
        className="job-name"
        title="Name, warehouse, schedule and parameters"
        aria-expanded={settingsOpen}
        onClick={() => (settingsOpen ? closeInspector(store) : reveal(store, undefined))}
      >
        <span>{name || fileStem(uri)}</span>
        <span className="sr-only">: pipeline settings</span>
        <Icon name="settings-gear" />
      </button>
      <ScheduleButton />
      <span className="toolbar-gap" />
      <IconButton icon="discard" label="Undo" title={withKey('Undo', 'undo')} onClick={() => COMMANDS.undo?.(store)} />
      <IconButton icon="redo" label="Redo" title={withKey('Redo', 'redo')} onClick={() => COMMANDS.redo?.(store)} />
      <span className="toolbar-divider" />
      <RunButton />
    </header>
  );
}
