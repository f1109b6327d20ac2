import type { ReactElement } from 'react';
import { previewTableRequest } from '../../core/protocol/pipeline-editor';
import { cancelPreviewRequest } from '../../core/protocol/run-canvas';
import { failureOf } from '../../core/run/failure';
import { DEFAULT_PREVIEW_ROWS, type PreviewOutcome } from '../../core/run/preview';
import { counted } from '../../core/run/wording';
import { Button, IconButton } from '../controls/button';
import { update, useStore, type Store } from '../editor/store';
import { DataGrid } from '../run/data-grid';
import { FailureNotice, Spinner } from '../run/notices';
import { copyRows } from '../run/value-pane';
import { usePipeline, type PipelineState } from './store';

const clear = (store: Store<PipelineState>): void =>
  store.set({ tablePreview: { serial: store.state.tablePreview.serial + 1 } });

async function show(store: Store<PipelineState>, table: string): Promise<void> {
  const serial = store.state.tablePreview.serial + 1;
  store.set({ tablePreview: { serial, table } });
  const limit = store.state.run.setup?.previewRows ?? DEFAULT_PREVIEW_ROWS;
  const outcome = await store.host.ask(previewTableRequest, { table, limit }).catch((error: Error): PreviewOutcome => ({
    status: 'failed',
    error: { ...failureOf(error), kind: 'job' },
  }));
  if (store.state.tablePreview.serial !== serial) return;
  if (outcome.status === 'cancelled') clear(store);
  else update(store, 'tablePreview', { outcome });
}

/** A run changes the tables, and rows from before it must not pass for its result. */
export function followTableChanges(store: Store<PipelineState>): void {
  store.subscribe((now, last) => now.run.busy !== last.run.busy && clear(store));
}

/** The rows of the warehouse's tables, as they are now. */
export function TablesPanel(): ReactElement {
  const store = useStore<PipelineState>();
  const steps = usePipeline((state) => state.tables);
  const tables = [...new Set(steps.flatMap(({ reads, writes }) => [...reads, ...writes]))];
  const { serial, table, outcome } = usePipeline((state) => state.tablePreview);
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
            onClick={() => void show(store, name)}
          >
            {name}
          </Button>
        ))}
        {table && !outcome && (
          <>
            <Spinner />
            <Button look="link" onClick={() => void store.host.ask(cancelPreviewRequest, {})}>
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
            <IconButton
              icon="copy"
              label="Copy all rows"
              onClick={() => copyRows(store, data.rows, data.columns, true)}
            />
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
