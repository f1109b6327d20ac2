import type { FormEvent, ReactElement } from 'react';
import { hasRows, outputPortsOf } from '../../core/catalog/ports';
import { countText, traceSummary, type TraceStep } from '../../core/trace/trace';
import { Button, IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { Select, TextInput } from '../controls/inputs';
import { update, useStore } from '../editor/store';
import { useJob } from '../job-state/store';
import { FailureNotice, NodeLink, Spinner, UntrustedPanel } from './notices';
import { useRun } from './run-store';
import { EFFECT_LOOKS } from './trace-marks';
import { cancelTrace, stepsValidAt, trace, useTrace, useTraceState, type TraceState } from './trace-store';
import './trace.css';

export function TracePanel(): ReactElement {
  const store = useStore<TraceState>();
  const { shown, pending } = useTrace();
  const trusted = useRun(({ setup }) => setup?.trusted !== false);
  if (!trusted) return <UntrustedPanel />;
  return (
    <div className="preview-panel">
      <TraceForm />
      {shown && (
        <div className="preview-message" tabIndex={0} aria-busy={pending !== undefined}>
          {shown.outcome.status === 'succeeded' && <Steps steps={shown.outcome.steps} />}
          {shown.outcome.status === 'failed' && (
            <FailureNotice failure={shown.outcome.error} onForce={() => void trace(store, shown.order, true)} />
          )}
        </div>
      )}
      {!shown && !pending && (
        <p className="empty-note">
          Follow some rows through the job, to see where they are dropped or multiplied. Type a condition, or
          right-click a cell in a preview. A trace writes nothing.
        </p>
      )}
    </div>
  );
}

function TraceForm(): ReactElement {
  const store = useStore<TraceState>();
  const { draft, pending, shown } = useTrace();
  const graph = useJob((state) => state.graph);
  const links = graph.order
    .filter(({ type }) => hasRows(type))
    .flatMap((node) => [node.id, ...outputPortsOf(node).flatMap(({ port, link }) => (port ? link : []))]);
  const from = links.find((link) => link === draft.from);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (draft.where.trim()) void trace(store, { where: draft.where, from });
  };
  return (
    <form className="run-bar trace-form" onSubmit={submit}>
      <label>
        Rows of
        <Select
          value={from ?? ''}
          onChange={({ target }) => update(store, 'trace', { draft: { ...draft, from: target.value || undefined } })}
        >
          <option value="">the sources</option>
          {[...new Set(links)].map((link) => (
            <option key={link}>{link}</option>
          ))}
        </Select>
      </label>
      <label className="trace-where">
        where
        <TextInput
          data-first-focus
          placeholder="id = 42"
          value={draft.where}
          onChange={({ target }) => update(store, 'trace', { draft: { ...draft, where: target.value } })}
        />
      </label>
      <Button look="primary" type="submit" disabled={!draft.where.trim()} onClick={submit}>
        Trace
      </Button>
      {pending && (
        <>
          <Spinner />
          <span className="run-facts dim">{pending.activity}</span>
          <Button look="link" onClick={() => cancelTrace(store)}>
            Cancel
          </Button>
        </>
      )}
      {shown && !pending && (
        <IconButton
          icon="clear-all"
          label="Clear the trace"
          onClick={() => update(store, 'trace', { shown: undefined })}
        />
      )}
    </form>
  );
}

function Steps({ steps }: { steps: TraceStep[] }): ReactElement {
  const isStale = useTraceState((state) => steps.some(({ node }) => !stepsValidAt(state, state.graph.from(node)?.id)));
  // What only passes rows on is told by the canvas.
  const telling = steps.filter(({ start, type, reasons }) => start || type === 'destination' || reasons.length > 0);
  return (
    <>
      <div className="run-headline">
        <h3 className="trace-summary">{traceSummary(steps)}</h3>
        {isStale && (
          <span className="preview-stale" title="The job has changed since this trace.">
            <Icon name="warning" className="severity-warning" />
            Stale
          </span>
        )}
      </div>
      <table className="trace-steps" aria-label="Steps of the trace">
        <thead>
          <tr>
            <th scope="col">Node</th>
            <th scope="col">Rows</th>
            <th scope="col">What happened</th>
          </tr>
        </thead>
        <tbody>
          {telling.map((step) => (
            <tr key={step.node}>
              <th scope="row">
                <NodeLink node={step.node} />
              </th>
              <td>{countText(step)}</td>
              <td>
                {step.reasons.length === 0 && <span className="dim">{plainFate(step)}</span>}
                {step.reasons.map(({ effect, message, examples }, index) => (
                  <div key={index} className="trace-reason">
                    <Icon name={EFFECT_LOOKS[effect].icon} className={EFFECT_LOOKS[effect].className} />
                    <span>
                      {message}{' '}
                      {examples.map((example) => (
                        <code key={example}>{example}</code>
                      ))}
                    </span>
                  </div>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function plainFate({ start, rows }: TraceStep): string {
  if (start) return rows ? 'Picked by the condition.' : 'No row matches.';
  return rows === null ? 'The trail ends before this.' : rows ? 'Given to this destination.' : 'None arrives.';
}
