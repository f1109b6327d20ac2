import { useMemo, useRef, useState, type ReactElement } from 'react';
import { cancelRunRequest, chooseClusterRequest, openRequest, type RunSetup } from '../../core/protocol/run-canvas';
import { enteredFor, paramFields, whyRefused } from '../../core/run/param-fields';
import { Button, IconButton } from '../controls/button';
import { Select } from '../controls/inputs';
import { ask } from '../editor/bridge';
import { useJob } from '../job/store';
import { FailureNotice, UntrustedNotice } from './notices';
import { ParamInput } from './param-form';
import { RunResultView } from './run-result';
import { askForRemedy, clusterParamsOf, showRefusal, startRun, useRun } from './run-store';
import './run.css';

export function RunPanel(): ReactElement {
  const { setup, busy, shown } = useRun();
  const job = useJob((state) => state.document.job);
  const fields = useMemo(() => paramFields(job, clusterParamsOf(setup)), [job, setup]);
  const [tried, setTried] = useState(false);
  const form = useRef<HTMLDivElement>(null);
  if (!setup) return <p className="empty-note">Reading the clusters…</p>;

  const canStart = setup.trusted && !busy;
  const start = (check: boolean): void => {
    if (!canStart) return;
    const refused = fields.find((field) => whyRefused(field, enteredFor(field, setup.entered)));
    setTried(refused !== undefined);
    if (refused) form.current?.querySelector<HTMLElement>(`[name="${CSS.escape(refused.name)}"]`)?.focus();
    else startRun({ check });
  };

  return (
    <div className="run-panel">
      <div className="run-bar">
        {/* Not `disabled`, which would drop the focus as the run starts. */}
        <Button look="primary" icon="play" aria-disabled={!canStart} data-first-focus onClick={() => start(false)}>
          Run
        </Button>
        <Button
          icon="checklist"
          title="Have Spark analyse everything, and write nothing"
          aria-disabled={!canStart}
          onClick={() => start(true)}
        >
          Check
        </Button>
        {busy && (
          <Button icon="debug-stop" onClick={() => void ask(cancelRunRequest, {})}>
            Cancel
          </Button>
        )}
        <ClusterPicker setup={setup} />
        <span className="run-gap" />
        <IconButton
          icon="history"
          label="Show past runs"
          onClick={() => ask(openRequest, { what: 'history' }).catch(showRefusal)}
        />
      </div>
      <div className="run-body">
        {fields.length > 0 && (
          <div
            ref={form}
            className="run-params"
            role="group"
            aria-label="Parameters"
            onKeyDown={({ key, target, ctrlKey, metaKey, nativeEvent }) => {
              const submits = key === 'Enter' && !ctrlKey && !metaKey && !nativeEvent.isComposing;
              if (submits && target instanceof HTMLInputElement) start(false);
            }}
          >
            {fields.map((field) => (
              <ParamInput key={field.name} field={field} entered={setup.entered} tried={tried} />
            ))}
          </div>
        )}
        <section className="run-result" aria-label="Result" tabIndex={0}>
          {!setup.trusted && <UntrustedNotice />}
          {setup.clusters.error && !shown && <FailureNotice failure={setup.clusters.error} />}
          {shown && <RunResultView run={shown} />}
          {!shown && setup.trusted && (
            <p className="dim">
              Run writes to the job’s destinations, once every rule has been decided. Check has Spark analyse the whole
              job, and writes nothing.
            </p>
          )}
        </section>
      </div>
    </div>
  );
}

function ClusterPicker({ setup: { clusters, cluster } }: { setup: RunSetup }): ReactElement {
  const names = new Set([...clusters.all.map(({ name }) => name), cluster]);
  return (
    <>
      <label className="run-cluster">
        <span className="dim">Cluster</span>
        <Select
          value={cluster}
          aria-invalid={!clusters.all.some(({ name }) => name === cluster)}
          onChange={({ target }) => ask(chooseClusterRequest, { name: target.value }).catch(showRefusal)}
        >
          {[...names].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </label>
      <IconButton icon="gear" label="Manage clusters" onClick={() => askForRemedy({ action: 'clusters', title: '' })} />
    </>
  );
}
