import type { ReactElement } from 'react';
import type { ResultStatus } from '../../core/run/result';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { focusPanel } from '../editor/bottom-panel';
import { useEditor, useStore } from '../editor/store';
import { startText } from '../run/run-result';
import { useRun } from '../run/run-store';
import type { PipelineState } from './store';

const ENDINGS: Partial<Record<ResultStatus, string>> = {
  failed: 'failed',
  cancelled: 'was cancelled',
  interrupted: 'was interrupted',
};

export function UnfinishedBanner(): ReactElement | null {
  const store = useStore<PipelineState>();
  const run = useRun((state) => state.unfinished);
  const isPanelOpen = useEditor(({ panel }) => panel === 'run');
  if (!run) return null;
  return (
    <div className="banner unfinished" role="status">
      <Icon name="warning" className="severity-warning" />
      <span>
        <strong>
          The run of {startText(run)} {ENDINGS[run.status] ?? 'did not finish'}.
        </strong>{' '}
        Retry finishes it, and adds no row twice.
      </span>
      {!isPanelOpen && <Button onClick={() => focusPanel(store, 'run')}>Retry…</Button>}
    </div>
  );
}
