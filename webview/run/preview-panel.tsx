import { useEffect, useMemo, useState, type ReactElement } from 'react';
import { addedColumns } from '../../core/catalog/io/source';
import { outputPortsOf } from '../../core/catalog/ports';
import { paramFields, valuesToSend } from '../../core/params/param-fields';
import { dataFingerprintRequest, type PreviewAnswer } from '../../core/protocol/run-canvas';
import { MAX_PREVIEW_ROWS, type Preview } from '../../core/run/preview';
import { counted, durationText, typeSampleText } from '../../core/run/wording';
import { Button, IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { reveal, useEditor, useRemembered, useStore } from '../editor/store';
import { useJob } from '../job-state/store';
import { pinSchema } from '../../core/edit/pin-schema';
import { BatchNotice } from './batch-notice';
import { traceItems } from './cell-menu';
import { DataGrid } from './data-grid';
import { marksOf } from './mark-badge';
import { FailureNotice, NodeLink, Notice, Spinner, UntrustedPanel } from './notices';
import {
  cancelPreview,
  canMakeTest,
  followSelection,
  makeTest,
  preview,
  previewableSelection,
  previewedNode,
  usePreview,
  usePreviewState,
  type PreviewOrder,
  type PreviewState,
} from './preview-store';
import { clusterParamsOf, useRun } from './run-store';
import './run.css';
import { suggest, type SuggestState } from './suggest-store';
import { SuggestionsPane } from './suggestions-pane';
import type { TraceState } from './trace-store';
import { copyRows } from './value-pane';

const MORE_ROWS_FACTOR = 5;

const COMPARE_FILES_MS = 3_000;

export function PreviewPanel(): ReactElement {
  const store = useStore<PreviewState & TraceState & SuggestState>();
  const { pending, shown, followsSelection } = usePreview();
  const trusted = useRun(({ setup }) => setup?.trusted !== false);
  const selected = useJob(previewableSelection);
  const previewed = usePreviewState(previewedNode);
  const [showsProfile, setShowsProfile] = useRemembered('showsProfile', true);
  const isStale = [useIsStale(shown?.order.node, shown?.basis), usePreviewState(hasBatchMoved)].includes(true);
  const data = shown?.outcome.status === 'succeeded' ? shown.outcome.preview : undefined;
  const again = (changes: Partial<PreviewOrder> = {}): void =>
    void (shown && preview(store, { ...shown.order, ...changes }));
  if (!trusted) return <UntrustedPanel />;

  return (
    <div className="preview-panel">
      <div className="run-bar">
        {pending && (
          <>
            <Spinner />
            <span className="run-facts">
              Previewing {pending.node} <span className="dim">{pending.activity}</span>
            </span>
            <Button look="link" onClick={() => cancelPreview(store)}>
              Cancel
            </Button>
          </>
        )}
        {!pending && shown && <NodeLink node={previewed ?? shown.order.node} />}
        {shown && <PortChoice link={(pending ?? shown.order).node} />}
        {!pending && shown && data && (
          <>
            <span className="run-facts dim">
              {[
                sizeText(data),
                counted(data.columns.length, 'column'),
                durationText(data.seconds),
                shown.basis?.cluster,
              ].join(' · ')}
            </span>
            {data.truncated && shown.order.limit < MAX_PREVIEW_ROWS && (
              <Button
                look="link"
                onClick={() => again({ limit: Math.min(shown.order.limit * MORE_ROWS_FACTOR, MAX_PREVIEW_ROWS) })}
              >
                More Rows
              </Button>
            )}
          </>
        )}
        {!pending && isStale && (
          <span
            className="preview-stale"
            title="The job, its files, its state, a parameter or the cluster has changed since this preview."
          >
            <Icon name="warning" className="severity-warning" />
            Stale
          </span>
        )}
        {selected !== undefined && selected !== previewed && (
          <Button
            look={shown ? 'secondary' : 'primary'}
            icon="table"
            data-first-focus
            onClick={() => void preview(store, { node: selected })}
          >
            Preview {selected}
          </Button>
        )}
        <span className="run-gap" />
        {data && !isStale && <PinSchema data={data} />}
        {shown && data && canMakeTest(store.state, data.node) && (
          <Button
            look="link"
            icon="lightbulb"
            title="Measure all the rows, and offer rules that they keep"
            onClick={() => void suggest(store, data.node, shown.order.force)}
          >
            Suggest Rules
          </Button>
        )}
        {shown && <IconButton icon="refresh" label="Refresh the preview" onClick={() => again()} />}
        {data && (
          <IconButton
            icon="copy"
            label="Copy all rows"
            onClick={() => copyRows(store, data.rows, data.columns, true)}
          />
        )}
        {data && canMakeTest(store.state, data.node) && (
          <IconButton icon="beaker" label="Make a Test" onClick={() => makeTest(store, data.node)} />
        )}
        {data && (
          <IconButton
            icon="graph"
            label="Column profiles"
            aria-pressed={showsProfile}
            onClick={() => setShowsProfile(!showsProfile)}
          />
        )}
        <IconButton
          icon="target"
          label="Preview each node as it is selected"
          aria-pressed={followsSelection}
          onClick={() => followSelection(store, !followsSelection)}
        />
      </div>
      {data && (data.sampled.length > 0 || data.typeSample) && (
        <Notice
          severity="info"
          actions={
            <Button look="link" onClick={() => again({ sample: false })}>
              Use All Rows
            </Button>
          }
        >
          <strong>Sampled</strong>
          {sampleText(data)}
        </Notice>
      )}
      {shown && data && (
        <BatchNotice increments={data.increments} whole={shown.order.whole} onChoose={(whole) => again({ whole })} />
      )}
      {data && <SourceWarnings warnings={data.warnings} />}
      {shown && data && (
        <div className="preview-rows">
          <DataGrid
            key={shown.serial}
            label={`Rows of ${data.node}`}
            table={data}
            profile={showsProfile && data.rows.length > 0 ? data.profile : undefined}
            cellActions={(row, column) => traceItems(store, data, row, column)}
          />
          <SuggestionsPane link={data.node} />
        </div>
      )}
      {shown?.outcome.status === 'failed' && (
        <div className="preview-message" tabIndex={0}>
          <FailureNotice failure={shown.outcome.error} onForce={() => again({ force: true })} onFixed={again} />
        </div>
      )}
      {!shown && !pending && (
        <p className="empty-note">Select a node and preview it to see its first rows. A preview writes nothing.</p>
      )}
    </div>
  );
}

function PortChoice({ link: chosen }: { link: string }): ReactElement | null {
  const store = useStore<PreviewState>();
  const node = useJob(({ graph }) => graph.from(chosen));
  const outputs = node ? outputPortsOf(node) : [];
  if (outputs.length < 2) return null;
  return (
    <span className="port-choice" role="group" aria-label="Port">
      {outputs.map(({ link, label, help }) => (
        <button
          key={link}
          type="button"
          title={help}
          aria-pressed={link === chosen}
          onClick={() => void preview(store, { node: link })}
        >
          {label}
        </button>
      ))}
    </span>
  );
}

function sampleText({ sampled, typeSample }: Preview): string {
  const cuts = sampled.map(({ node, rows }) => `${counted(rows, 'row')} of ${node}`).join(' and ');
  const ofRows = cuts && ` from the first ${cuts}, so totals and joins may differ from a run’s`;
  return `${ofRows}. ${typeSample ? typeSampleText(typeSample) : ''}`;
}

function sizeText({ rows, truncated }: Preview): string {
  return `${truncated ? 'first ' : ''}${counted(rows.length, 'row')}`;
}

/** Several start folded, since a wide file could leave no room for its rows. */
function SourceWarnings({ warnings }: Pick<Preview, 'warnings'>): ReactElement | null {
  if (warnings.length === 0) return null;
  const lines = warnings.map(({ node, message }, index) => (
    <div key={index}>
      <strong>{node}: </strong>
      {message}
    </div>
  ));
  return (
    <Notice severity="warning">
      {warnings.length === 1 ? (
        lines
      ) : (
        <details>
          <summary>{counted(warnings.length, 'warning')} about how the sources were read</summary>
          {lines}
        </details>
      )}
    </Notice>
  );
}

function PinSchema({ data }: { data: Preview }): ReactElement | null {
  const store = useStore<PreviewState>();
  const node = useJob(({ graph }) => graph.node(data.node));
  const readOnly = useEditor((state) => state.readOnly);
  if (node?.type !== 'source' || node.values.schema || readOnly || data.columns.length === 0) return null;
  const pin = async (): Promise<void> => {
    const order = { ...store.state.preview.shown?.order, node: data.node };
    const sure = data.typeSample ? await preview(store, { ...order, sample: false }) : data;
    if (!sure) return;
    const added = addedColumns(node, store.state.document.job).map(({ name }) => name);
    const isPinned = store.edit(
      ...pinSchema(
        node,
        sure.columns.filter(({ name }) => !added.includes(name)),
      ),
    );
    if (!isPinned) return;
    reveal(store, node.id, ['schema']);
    // Reading the rows again proves the schema.
    void preview(store, { node: data.node, whole: store.state.preview.shown?.order.whole ?? false });
  };
  return (
    <Button
      look="link"
      icon="pin"
      title="Write these columns and types into the source’s schema"
      onClick={() => void pin()}
    >
      Pin Schema
    </Button>
  );
}

/** Whether a state has moved since the preview read the batch that followed it. */
function hasBatchMoved(state: PreviewState): boolean {
  const { outcome, basis } = state.preview.shown ?? {};
  if (outcome?.status !== 'succeeded' || !basis) return false;
  return outcome.preview.increments.some(
    ({ node, batch }) => batch && marksOf(state, node).some(({ since }) => since > basis.endedAt),
  );
}

/** Whether the same preview, asked for now, would start from something else. */
function useIsStale(node: string | undefined, basis: PreviewAnswer['basis']): boolean {
  const store = useStore<PreviewState>();
  const setup = useRun((state) => state.setup);
  const busy = useRun((state) => state.busy);
  const job = useJob((state) => state.document.job);
  const analysis = useJob((state) => state.analysis);
  const [outdated, setOutdated] = useState<PreviewAnswer['basis']>();

  // The server analyses anew after each change to the job or to a file that it reads. A run may write such a file too.
  useEffect(() => {
    if (node === undefined || !basis) return;
    let isLatest = true;
    const compare = (): void =>
      void store.host
        .ask(dataFingerprintRequest, { node })
        .then((fingerprint) => isLatest && setOutdated(fingerprint === basis.fingerprint ? undefined : basis));
    compare();
    // No event tells of a file that changes in a source's folder.
    const timer = setInterval(() => document.hidden || compare(), COMPARE_FILES_MS);
    window.addEventListener('focus', compare);
    return () => {
      isLatest = false;
      clearInterval(timer);
      window.removeEventListener('focus', compare);
    };
  }, [store, node, basis, analysis, busy]);

  return useMemo(() => {
    if (!basis || !setup) return false;
    const params = valuesToSend(paramFields(job, clusterParamsOf(setup), node), setup.entered);
    return (
      outdated === basis ||
      setup.cluster !== basis.cluster ||
      JSON.stringify(params) !== JSON.stringify(basis.paramTexts)
    );
  }, [basis, setup, job, node, outdated]);
}
