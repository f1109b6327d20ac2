import type { ReactElement } from 'react';
import { showRunPanelNotice, toggleRunPanelNotice } from '../../core/protocol/run-canvas';
import { Button } from '../controls/button';
import { togglePanel } from '../editor/bottom-panel';
import { listen } from '../editor/bridge';
import type { Feature } from '../editor/feature';
import { openPanel, useEditor } from '../editor/store';
import { NodeBadge } from './node-badge';
import { Spinner } from './notices';
import { PreviewPanel } from './preview-panel';
import { canPreview, preview, usePreview } from './preview-store';
import { RunPanel } from './run-panel';
import { StatusIcon } from './run-result';
import { useRun } from './run-store';

export const runFeature: Feature = {
  panels: [
    { id: 'preview', title: 'Preview', View: PreviewPanel, Badge: PreviewBadge },
    { id: 'run', title: 'Run', View: RunPanel, Badge: RunBadge },
  ],
  nodeActions: [{ title: 'Preview', icon: 'table', appliesTo: canPreview, run: (node) => void preview({ node }) }],
  NodeBadge,
  ToolbarItems: RunButton,
};

listen(showRunPanelNotice, () => openPanel('run'));
listen(toggleRunPanelNotice, () => togglePanel('run'));

function PreviewBadge(): ReactElement | null {
  return usePreview(({ pending }) => pending !== undefined) ? <Spinner /> : null;
}

export function RunBadge(): ReactElement | null {
  const status = useRun(({ busy, shown }) => (busy ? 'running' : shown?.record.status));
  return status ? <StatusIcon status={status} /> : null;
}

/** It only opens the panel, so that nobody writes to a cluster that they have not seen named. */
export function RunButton(): ReactElement {
  const isOpen = useEditor(({ panel }) => panel === 'run');
  return (
    <Button
      look={isOpen ? 'secondary' : 'primary'}
      icon="play"
      aria-expanded={isOpen}
      onClick={() => togglePanel('run')}
    >
      Run…
    </Button>
  );
}
