import type { ReactElement } from 'react';
import { create } from 'zustand';
import { previewTableRequest } from '../../core/protocol/pipeline-editor';
import { cancelPreviewRequest } from '../../core/protocol/run-canvas';
import { failureOf } from '../../core/run/failure';
import { DEFAULT_PREVIEW_ROWS, type PreviewOutcome } from '../../core/run/preview';
import { counted } from '../../core/run/wording';
import { Button, IconButton } from '../controls/button';
import { ask } from '../editor/bridge';
import { DataGrid } from '../run/data-grid';
import { FailureNotice, Spinner } from '../run/notices';
import { useRun } from '../run/run-store';
import { copyRows } from '../run/value-pane';
import { usePipeline } from './document';

/** With a `table` and no `outcome`, it is being read. */
const useShown = create<{ serial: number; table?: string; outcome?: PreviewOutcome }>(() => ({ serial: 0 }));

const clear = (): void => useShown.setState(({ serial }) => ({ serial: serial + 1 }), true);

async function show(table: string): Promise<void> {
  const serial = useShown.getState().serial + 1;
  useShown.setState({ serial, table }, true);
  const limit = useRun.getState().setup?.previewRows ?? DEFAULT_PREVIEW_ROWS;
  const outcome = await ask(previewTableRequest, { table, limit }).catch((error: Error): PreviewOutcome => ({
    status: 'failed',
    error: { ...failureOf(error), kind: 'job' },
  }));
  if (useShown.getState().serial !== serial) return;
  if (outcome.status === 'cancelled') clear();
  else useShown.setState({ outcome });
}

// A run changes the tables, and rows from before it must not pass for its result.
useRun.subscribe(({ busy }, before) => busy !== before.busy && clear());

/** The rows of the warehouse's tables, as they are now. */
export function TablesPanel(): ReactElement {
  const steps = usePipeline((state) => state.tables);
  const tables = [...new Set(steps.flatMap(({ reads, writes }) => [...reads, ...writes]))];
  const { serial, table, outcome } = useShown();
  const data = outcome?.status === 'succeeded' ? outcome.preview : undefined;
  return (
    <div className="preview-panel">
      <div className="run-bar">
        {tables.map((name) => (
          <Button
            key={name}
            look={name === table ? 'primary' : 'secondary'}
            icon="table"
            aria-pressed={name === table}
            onClick={() => void show(name)}
          >
            {name}
          </Button>
        ))}
        {table && !outcome && (
          <>
            <Spinner />
            <Button look="link" onClick={() => void ask(cancelPreviewRequest, {})}>
              Cancel
            </Button>
          </>
        )}
        {data && (
          <>
            <span className="run-facts dim">
              {data.truncated && 'first '}
              {counted(data.rows.length, 'row')}
            </span>
            <span className="run-gap" />
            <IconButton icon="copy" label="Copy all rows" onClick={() => copyRows(data.rows, data.columns, true)} />
          </>
        )}
      </div>
      {data && <DataGrid key={serial} label={`Rows of ${data.node}`} table={data} />}
      {outcome?.status === 'failed' && (
        <div className="preview-message" tabIndex={0}>
          <FailureNotice failure={outcome.error} />
        </div>
      )}
      {!table && (
        <p className="empty-note">
          {tables.length > 0 ? 'Choose a table to see the rows that it holds.' : 'No step makes a table yet.'}
        </p>
      )}
    </div>
  );
}
