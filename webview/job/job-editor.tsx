import type { ReactElement } from 'react';
import { openPanelNotice, revealNotice } from '../../core/protocol/canvas';
import { initialAssistant } from '../assistant/store';
import { followAnalysis } from '../editor/analysis';
import { BottomPanel, focusPanel } from '../editor/bottom-panel';
import type { Bridge } from '../editor/bridge';
import { BrokenBanner } from '../editor/broken-banner';
import { createStore } from '../editor/create-store';
import type { Panel } from '../editor/feature';
import { ISSUES_PANEL } from '../editor/issues-panel';
import { Picker } from '../editor/picker';
import { reveal, useEditor, type Store } from '../editor/store';
import { JOB_LANGUAGE } from '../job-state/document';
import { initialJobState, showLineage } from '../job-state/store';
import { NO_PREVIEW } from '../run/preview-store';
import { NO_RUN } from '../run/run-store';
import { NO_TRACE } from '../run/trace-store';
import { followCommands } from './commands';
import { CompiledPanel } from './compiled-panel';
import { followClipboard } from './editing/clipboard';
import { FEATURES, type JobEditorState } from './editing/features';
import { InspectorPane } from './inspector-pane';
import './job-editor.css';
import { followWidth, Palette } from './palette';
import { Surface } from './surface';
import { Toolbar } from './toolbar';

const PANELS: Panel[] = [
  ISSUES_PANEL,
  ...FEATURES.flatMap(({ panels = [] }) => panels),
  { id: 'json', title: 'JSON', View: () => <CompiledPanel to="json" /> },
  { id: 'pyspark', title: 'PySpark', View: () => <CompiledPanel to="pyspark" /> },
];

export function createJobStore(host: Bridge): Store<JobEditorState> {
  const initial = {
    ...initialJobState(host),
    run: NO_RUN,
    preview: NO_PREVIEW,
    trace: NO_TRACE,
    suggesting: undefined,
    assistant: initialAssistant(host),
  };
  const store = createStore<JobEditorState>(host, initial, JOB_LANGUAGE);
  host.listen(openPanelNotice, ({ panel }) => focusPanel(store, panel));
  host.listen(revealNotice, ({ node, path }) => reveal(store, node, path));
  store.subscribe((now, last) => now.selection !== last.selection && showLineage(store, undefined));
  followCommands(store);
  followClipboard(store);
  followWidth(store);
  followAnalysis(store, (analysis) => store.set({ analysis }));
  for (const feature of FEATURES) feature.follow(store);
  return store;
}

export function JobEditor(): ReactElement | undefined {
  const loaded = useEditor((state) => state.text !== undefined);
  const inspectorOpen = useEditor((state) => state.inspectorOpen);
  const broken = useEditor((state) => state.broken);
  if (!loaded) return undefined;
  return (
    <div className="editor">
      <Toolbar />
      {broken && <BrokenBanner {...broken} />}
      <Palette />
      <Surface />
      {FEATURES.map(({ Overlay }, index) => Overlay && <Overlay key={index} />)}
      {inspectorOpen && <InspectorPane />}
      <BottomPanel panels={PANELS} />
      <Picker />
    </div>
  );
}
