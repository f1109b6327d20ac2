import { useMemo, useRef, useState, type ReactElement, type ReactNode } from 'react';
import { loadingSources } from '../../core/catalog/io/incremental';
import { enteredFor, paramFields, whyRefused, type ParamField } from '../../core/params/param-fields';
import { cancelRunRequest, chooseClusterRequest, openRequest, type RunSetup } from '../../core/protocol/run-canvas';
import { Button, IconButton } from '../controls/button';
import { Select } from '../controls/inputs';
import { showRefusal, useStore } from '../editor/store';
import { useJob } from '../job-state/store';
import { LoadButtons } from './load-buttons';
import { FailureNotice, UntrustedNotice } from './notices';
import { ParamInput } from './param-form';
import { RunResultView } from './run-result';
import { askForRemedy, clusterParamsOf, startRun, useRun, type Attempt, type RunPanelState } from './run-store';
import './run.css';

export function RunPanel(): ReactElement {
  const store = useStore<RunPanelState>();
  const setup = useRun((state) => state.setup);
  const job = useJob((state) => state.document.job);
  const fields = useMemo(() => paramFields(job, clusterParamsOf(setup)), [job, setup]);
  const hasState = useMemo(() => loadingSources(job).length > 0, [job]);
  return (
    <RunFrame
      fields={fields}
      hasState={hasState}
      onRun={() => startRun(store)}
      hint="Run writes to the job’s destinations, once every rule has been decided. Check has Spark analyse the whole job, and writes nothing."
      actions={(attempt, canStart) => (
        <Button
          icon="checklist"
          title="Have Spark analyse everything, and write nothing"
          aria-disabled={!canStart}
          onClick={() => attempt(() => startRun(store, { check: true }))}
        >
          Check
        </Button>
      )}
    />
  );
}

interface RunFrameProps {
  fields: readonly ParamField[];
  onRun(): void;
  runTitle?: string;
  runIcon?: string;
  /** Shown until there is a result. */
  hint: string;
  /** The other ways to start, after the Run button. */
  actions(attempt: Attempt, canStart: boolean): ReactNode;
  /** Whether it has incremental sources. */
  hasState: boolean;
  /** A second line of controls. */
  more?: ReactNode;
  /** The cluster that the file itself names. */
  fixedCluster?: string;
  /** Shown in the result. */
  children?: ReactNode;
}

/** A panel that opened before the clusters were read had no button to focus. */
function takePanelFocus(button: HTMLElement | null): void {
  if (document.activeElement?.id === 'panel-view') button?.focus();
}

/** The Run panel of a job or a pipeline. */
export function RunFrame(props: RunFrameProps): ReactElement {
  const store = useStore<RunPanelState>();
  const { fields, onRun, runTitle = 'Run', runIcon = 'play', hint, actions, more, fixedCluster, children } = props;
  const { setup, busy, shown } = useRun();
  const [tried, setTried] = useState(false);
  const form = useRef<HTMLDivElement>(null);
  if (!setup) return <p className="empty-note">Reading the clusters…</p>;

  const canStart = setup.trusted && !busy;
  const attempt: Attempt = (start) => {
    if (!canStart) return;
    const refused = fields.find((field) => whyRefused(field, enteredFor(field, setup.entered)));
    setTried(refused !== undefined);
    if (refused) form.current?.querySelector<HTMLElement>(`[name="${CSS.escape(refused.name)}"]`)?.focus();
    else start();
  };

  return (
    <div className="run-panel">
      <div className="run-bar">
        {/* Not `disabled`, which would drop the focus as the run starts. */}
        <Button
          look="primary"
          icon={runIcon}
          aria-disabled={!canStart}
          data-first-focus
          ref={takePanelFocus}
          onClick={() => attempt(onRun)}
        >
          {runTitle}
        </Button>
        {actions(attempt, canStart)}
        {busy && (
          <Button icon="debug-stop" onClick={() => void store.host.ask(cancelRunRequest, {})}>
            Cancel
          </Button>
        )}
        {fixedCluster === undefined ? (
          <ClusterPicker setup={setup} />
        ) : (
          <span className="run-cluster dim">Cluster: {fixedCluster}</span>
        )}
        <span className="run-gap" />
        {props.hasState && <LoadButtons attempt={attempt} canStart={canStart} />}
        <IconButton
          icon="history"
          label="Show past runs"
          onClick={() => store.host.ask(openRequest, { what: 'history' }).catch((error) => showRefusal(store, error))}
        />
      </div>
      {more}
      <div className="run-body">
        {fields.length > 0 && (
          <div
            ref={form}
            className="run-params"
            role="group"
            aria-label="Parameters"
            onKeyDown={({ key, target, ctrlKey, metaKey, nativeEvent }) => {
              const submits = key === 'Enter' && !ctrlKey && !metaKey && !nativeEvent.isComposing;
              if (submits && target instanceof HTMLInputElement) attempt(onRun);
            }}
          >
            {fields.map((field) => (
              <ParamInput
                key={field.name}
                field={{ ...field, secret: field.secret || setup.secretParams.includes(field.name) }}
                entered={setup.entered}
                tried={tried}
              />
            ))}
          </div>
        )}
        <section className="run-result" aria-label="Result" tabIndex={0}>
          {!setup.trusted && <UntrustedNotice />}
          {setup.clusters.error && !shown && <FailureNotice failure={setup.clusters.error} />}
          {shown && <RunResultView run={shown}>{children}</RunResultView>}
          {!shown && setup.trusted && <p className="dim">{hint}</p>}
        </section>
      </div>
    </div>
  );
}

function ClusterPicker({ setup: { clusters, cluster } }: { setup: RunSetup }): ReactElement {
  const store = useStore<RunPanelState>();
  const names = new Set([...clusters.all.map(({ name }) => name), cluster]);
  return (
    <>
      <label className="run-cluster">
        <span className="dim">Cluster</span>
        <Select
          value={cluster}
          aria-invalid={!clusters.all.some(({ name }) => name === cluster)}
          onChange={({ target }) =>
            store.host.ask(chooseClusterRequest, { name: target.value }).catch((error) => showRefusal(store, error))
          }
        >
          {[...names].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </label>
      <IconButton
        icon="gear"
        label="Manage clusters"
        onClick={() => askForRemedy(store, { action: 'clusters', title: '' })}
      />
    </>
  );
}
