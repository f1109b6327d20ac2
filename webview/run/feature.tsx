import type { ReactElement } from 'react';
import { incrementOf } from '../../core/catalog/io/incremental';
import { SHOW_STATE } from '../../core/run/remedies';
import { Button } from '../controls/button';
import { togglePanel } from '../editor/bottom-panel';
import type { Feature } from '../editor/feature';
import { useEditor, useStore } from '../editor/store';
import { NodeBadge } from './node-badge';
import { Spinner } from './notices';
import { PortCount } from './port-count';
import { PreviewPanel } from './preview-panel';
import {
  canMakeTest,
  canPreview,
  followPreviews,
  makeTest,
  preview,
  usePreview,
  type PreviewState,
} from './preview-store';
import { RunPanel } from './run-panel';
import { StatusIcon } from './run-result';
import { askForRemedy, followRuns, useRun } from './run-store';

export const runFeature: Feature<PreviewState> = {
  follow(store) {
    followRuns(store);
    followPreviews(store);
  },
  panels: [
    { id: 'preview', title: 'Preview', View: PreviewPanel, Badge: PreviewBadge },
    { id: 'run', title: 'Run', View: RunPanel, Badge: RunBadge },
  ],
  nodeActions: [
    {
      title: 'Preview',
      icon: 'table',
      inToolbar: true,
      appliesTo: canPreview,
      run: (store, node) => void preview(store, { node }),
    },
    { title: 'Make a Test', icon: 'beaker', appliesTo: canMakeTest, run: makeTest },
    {
      title: SHOW_STATE.title,
      icon: 'bookmark',
      appliesTo: ({ graph }, link) => graph.nodes.some((node) => node.id === link && incrementOf(node)),
      run: (store) => askForRemedy(store, SHOW_STATE),
    },
  ],
  NodeBadge,
  PortBadge: PortCount,
  ToolbarItems: RunButton,
};

function PreviewBadge(): ReactElement | null {
  return usePreview(({ pending }) => pending !== undefined) ? <Spinner /> : null;
}

export function RunBadge(): ReactElement | null {
  const status = useRun(({ busy, shown }) => (busy ? 'running' : shown?.record.status));
  return status ? <StatusIcon status={status} /> : null;
}

/** It only opens the panel, so that nobody writes to a cluster that they have not seen named. */
export function RunButton(): ReactElement {
  const store = useStore();
  const isOpen = useEditor(({ panel }) => panel === 'run');
  return (
    <Button
      look={isOpen ? 'secondary' : 'primary'}
      icon="play"
      aria-expanded={isOpen}
      onClick={() => togglePanel(store, 'run')}
    >
      Run…
    </Button>
  );
}
