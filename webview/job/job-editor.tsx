import type { ReactElement } from 'react';
import { openPanelNotice, revealNotice } from '../../core/protocol/canvas';
import { BottomPanel, focusPanel } from '../editor/bottom-panel';
import { listen } from '../editor/bridge';
import { BrokenBanner } from '../editor/broken-banner';
import type { Panel } from '../editor/feature';
import { showProblem } from '../editor/fixes';
import { IssuesBadge, IssuesPanel } from '../editor/issues-panel';
import { Picker } from '../editor/picker';
import { reveal, useEditor } from '../editor/store';
import { followAnalysis } from '../editor/analysis';
import { followClipboard } from './editing/clipboard';
import { followCommands } from './commands';
import { CompiledPanel } from './compiled-panel';
import { jobSync } from '../job-state/document';
import { FEATURES } from './editing/features';
import { applyFix } from '../job-state/fixes';
import { followDocument } from '../job-state/flow-store';
import { InspectorPane } from './inspector-pane';
import './job-editor.css';
import { Palette } from './palette';
import { useJob } from '../job-state/store';
import { Surface } from './surface';
import { Toolbar } from './toolbar';

const PANELS: Panel[] = [
  {
    id: 'issues',
    title: 'Issues',
    Badge: IssuesBadge,
    View: () => <IssuesPanel onShow={showProblem} onFix={applyFix} />,
  },
  ...FEATURES.flatMap(({ panels = [] }) => panels),
  { id: 'json', title: 'JSON', View: () => <CompiledPanel to="json" /> },
  { id: 'pyspark', title: 'PySpark', View: () => <CompiledPanel to="pyspark" /> },
];

export function startJobEditor(): ReactElement {
  followDocument();
  followCommands();
  followClipboard();
  listen(openPanelNotice, ({ panel }) => focusPanel(panel));
  listen(revealNotice, ({ node, path }) => reveal(node, path));
  jobSync.start();
  followAnalysis((analysis) => useJob.setState({ analysis }));
  return <JobEditor />;
}

function JobEditor(): ReactElement | undefined {
  const loaded = useEditor((state) => state.text !== undefined);
  const inspectorOpen = useEditor((state) => state.inspectorOpen);
  const broken = useJob((state) => state.broken);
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
