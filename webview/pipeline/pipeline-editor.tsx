import type { ReactElement } from 'react';
import { commandNotice, fileStem, historyRequest, openPanelNotice, revealNotice } from '../../core/protocol/canvas';
import { notebooksNotice, stepTablesRequest } from '../../core/protocol/pipeline-editor';
import { IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { followAnalysis } from '../editor/analysis';
import { BottomPanel, focusPanel, togglePanel } from '../editor/bottom-panel';
import { ask, listen } from '../editor/bridge';
import { BrokenBanner } from '../editor/broken-banner';
import type { Panel } from '../editor/feature';
import { showProblem } from '../editor/fixes';
import { IssuesBadge, IssuesPanel } from '../editor/issues-panel';
import { withKey } from '../editor/keys';
import { closeInspector, reveal, useEditor } from '../editor/store';
import { catchStrayFocus } from '../editor/surface';
import { RunBadge, RunButton } from '../run/feature';
import { deleteStep } from './actions';
import { pipelineSync, selectedStep, usePipeline } from './document';
import { Lanes } from './lanes';
import './pipeline-editor.css';
import { PipelineRunPanel } from './run-panel';
import { ScheduleButton } from './schedule';
import { applyFix, StepInspector } from './step-inspector';
import { TablesPanel } from './tables-panel';

const PANELS: Panel[] = [
  {
    id: 'issues',
    title: 'Issues',
    Badge: IssuesBadge,
    View: () => <IssuesPanel onShow={showProblem} onFix={applyFix} />,
  },
  { id: 'run', title: 'Run', Badge: RunBadge, View: PipelineRunPanel },
  { id: 'tables', title: 'Tables', View: TablesPanel },
];

/** Those of the `jobgraph.canvas.*` commands that mean something here. */
const COMMANDS: Record<string, () => void> = {
  undo: () => void ask(historyRequest, { action: 'undo' }),
  redo: () => void ask(historyRequest, { action: 'redo' }),
  toggleIssues: () => togglePanel('issues'),
  delete() {
    const step = selectedStep();
    if (step && document.activeElement?.matches('.step')) deleteStep(step);
  },
};

export function startPipelineEditor(): ReactElement {
  listen(commandNotice, ({ command }) => COMMANDS[command]?.());
  listen(openPanelNotice, ({ panel }) => focusPanel(panel));
  listen(revealNotice, ({ node, path }) => reveal(node, path));
  listen(notebooksNotice, ({ notebooks }) => usePipeline.setState({ notebooks }));
  catchStrayFocus();
  pipelineSync.start();
  followAnalysis(() => {
    // A pipeline that is not on disk has no files to tell them by.
    void ask(stepTablesRequest, {})
      .catch(() => [])
      .then((tables) => usePipeline.setState({ tables }));
  });
  return <PipelineEditor />;
}

function PipelineEditor(): ReactElement | undefined {
  const loaded = useEditor((state) => state.text !== undefined);
  const inspectorOpen = useEditor((state) => state.inspectorOpen);
  const broken = usePipeline((state) => state.broken);
  if (!loaded) return undefined;
  return (
    <div className="editor">
      <Toolbar />
      {broken && <BrokenBanner {...broken} />}
      <Lanes />
      {inspectorOpen && <StepInspector />}
      <BottomPanel panels={PANELS} />
    </div>
  );
}

function Toolbar(): ReactElement {
  const uri = useEditor((state) => state.uri);
  const name = usePipeline(({ document }) => document.pipeline.name);
  const settingsOpen = useEditor((state) => state.inspectorOpen && state.selection.length === 0);
  return (
    <header className="toolbar">
      <button
        type="button"
        className="job-name"
        title="Name, warehouse, schedule and parameters"
        aria-expanded={settingsOpen}
        onClick={() => (settingsOpen ? closeInspector() : reveal(undefined))}
      >
        <span>{name || fileStem(uri)}</span>
        <span className="sr-only">: pipeline settings</span>
        <Icon name="settings-gear" />
      </button>
      <ScheduleButton />
      <span className="toolbar-gap" />
      <IconButton icon="discard" label="Undo" title={withKey('Undo', 'undo')} onClick={COMMANDS.undo} />
      <IconButton icon="redo" label="Redo" title={withKey('Redo', 'redo')} onClick={COMMANDS.redo} />
      <span className="toolbar-divider" />
      <RunButton />
    </header>
  );
}
