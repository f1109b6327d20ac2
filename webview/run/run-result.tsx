import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { paramText } from '../../core/params/param-fields';
import { dismissRunRequest, openRequest, SHOWN_LOG_LINES, type ShownRun } from '../../core/protocol/run-canvas';
import { markText } from '../../core/run/load-state';
import type { ParamValues, RunRecord } from '../../core/run/record';
import type { ResultStatus } from '../../core/run/result';
import {
  alertText,
  brokenRules,
  counted,
  durationText,
  outcomeText,
  paramsOf,
  STATUS_LOOKS,
  timeText,
  writtenText,
} from '../../core/run/wording';
import { Button, IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { showRefusal, useStore } from '../editor/store';
import { FailureNotice, NodeLink, Notice, Spinner } from './notices';
import { RuleResults } from './rule-results';
import { startRun, type RunPanelState } from './run-store';

export function RunResultView({ run, children }: { run: ShownRun; children?: ReactNode }): ReactElement {
  const store = useStore<RunPanelState>();
  const { record, activity, log } = run;
  const { status, kind, error, reason, warning, warnings, batches, read, written, marks, debug } = record;
  const open = (what: 'log' | 'sparkUi'): void =>
    void store.host.ask(openRequest, { what }).catch((error) => showRefusal(store, error));
  const isOver = status !== 'running';
  return (
    <>
      <header className="run-headline">
        <StatusIcon status={status} />
        <h3>{titleOf(record)}</h3>
        <span className="run-facts dim">
          {isOver ? (
            factsOf(record)
          ) : (
            <Elapsed since={record.retriedAt ?? record.startedAt} activity={activity || record.cluster} />
          )}
        </span>
        {record.sparkUi && (
          <Button look="link" icon="link-external" onClick={() => open('sparkUi')}>
            Spark UI
          </Button>
        )}
        {(isOver || record.id) && (
          <IconButton
            icon="clear-all"
            label="Clear the result"
            onClick={() => void store.host.ask(dismissRunRequest, {})}
          />
        )}
      </header>
      {error && status !== 'cancelled' && (
        <FailureNotice
          failure={error}
          ofPipeline={kind === 'pipeline'}
          onForce={() => startRun(store, { check: kind === 'check', force: true })}
        />
      )}
      {status === 'interrupted' && <Notice severity="warning">{outcomeText(record)}</Notice>}
      {reason && <Notice severity="info">{reason}</Notice>}
      {warning && <Notice severity="warning">{warning}</Notice>}
      {record.alerts?.map((alert, index) => (
        <Notice key={index} severity={alert.fault ? 'warning' : 'info'}>
          {alertText(alert)} {alert.text}
        </Notice>
      ))}
      {read.length + written.length + marks.length > 0 && (
        <table className="run-table" aria-label="Rows read and written">
          <tbody>
            {batches.map(
              ({ node, text, isEmpty }, pass) =>
                !isEmpty && <Flow key={`batch ${pass}`} icon="inbox" verb="Batch" node={node} count={text} />,
            )}
            {read.map(({ node, rows }) => (
              <Flow key={`read ${node}`} icon="database" verb="Read" node={node} count={counted(rows, 'row')} />
            ))}
            {written.map((event) => (
              <Flow key={`wrote ${event.node}`} icon="save" verb="Wrote" node={event.node} count={writtenText(event)}>
                {event.mode} · <span title={event.path}>{shortPath(event.path, record.file)}</span>
              </Flow>
            ))}
            {marks.map((mark) => (
              <Flow
                key={`state ${mark.node} ${mark.destination}`}
                icon="bookmark"
                verb="State"
                node={mark.node}
                count={markText(mark)}
              >
                in {mark.destination}
              </Flow>
            ))}
          </tbody>
        </table>
      )}
      {children}
      <RuleResults key={record.id} record={record} />
      {warnings.map(({ node, message }, index) => (
        <Notice key={index} severity="warning">
          <strong>{node}: </strong>
          {message}
        </Notice>
      ))}
      {debug.map(({ node, text }, index) => (
        <details key={index} open>
          <summary>Debug output of {node}</summary>
          <pre tabIndex={0}>{text}</pre>
        </details>
      ))}
      {log.length > 0 && (
        <details>
          <summary>Log</summary>
          <div className="run-log" tabIndex={0}>
            <pre>{log.join('\n')}</pre>
          </div>
          {record.id && (
            <Button look="link" onClick={() => open('log')}>
              {log.length < SHOWN_LOG_LINES ? 'Open the Log' : 'Open the Whole Log'}
            </Button>
          )}
        </details>
      )}
    </>
  );
}

export function StatusIcon({ status }: { status: ResultStatus }): ReactElement {
  const { icon, color } = STATUS_LOOKS[status];
  const style = color ? { color: `var(--vscode-${color.replace('.', '-')})` } : undefined;
  return (
    <span className="status-icon" style={style}>
      {status === 'running' ? <Spinner /> : <Icon name={icon} />}
    </span>
  );
}

function titleOf({ kind, status, error, steps }: RunRecord): string {
  const wasRefused = kind === 'pipeline' && status === 'failed' && steps.length === 0;
  if (error?.kind === 'lint' || wasRefused) return 'Not started';
  const ofCheck: Partial<Record<ResultStatus, string>> = {
    running: 'Checking',
    succeeded: 'Check passed',
    failed: 'Check failed',
  };
  return (kind === 'check' && ofCheck[status]) || STATUS_LOOKS[status].title;
}

function factsOf(record: RunRecord): string {
  const { kind, status, cluster, cost, warnings } = record;
  const broken = brokenRules(record).length;
  return [
    status === 'succeeded' && broken > 0 && `${counted(broken, 'rule')} did not pass`,
    warnings.length > 0 && counted(warnings.length, 'warning'),
    record.fullRefresh && 'full refresh',
    kind === 'check' && status === 'succeeded' && 'nothing written',
    timeText(record),
    cluster,
    ...paramTexts(paramsOf(record)),
    cost !== null && `cost ${cost.toFixed(2)}`,
    startText(record),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function paramTexts(params: ParamValues): string[] {
  return Object.entries(params).map(([name, value]) => `${name} = ${paramText(value)}`);
}

export function startText({ startedAt }: Pick<RunRecord, 'startedAt'>): string {
  return new Date(startedAt).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
}

function Elapsed({ since, activity }: { since: string; activity: string }): string {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1_000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((now - Date.parse(since)) / 1_000));
  return `${durationText(seconds).replace('.0', '')} · ${activity}`;
}

interface FlowProps {
  icon: string;
  verb: string;
  node: string;
  count: string;
  children?: ReactNode;
}

function Flow({ icon, verb, node, count, children }: FlowProps): ReactElement {
  return (
    <tr>
      <th scope="row">
        <Icon name={icon} /> {verb}
      </th>
      <td>
        <NodeLink node={node} />
      </td>
      <td>
        <span>{count}</span> <span className="run-detail dim">{children}</span>
      </td>
    </tr>
  );
}

/** From the job's folder, where it lies under it. */
function shortPath(path: string, jobFile: string): string {
  const folder = jobFile.replaceAll('\\', '/').replace(/[^/]*$/, '');
  const plain = path.replace(/^file:(\/\/)?/, '');
  return plain.startsWith(folder) ? plain.slice(folder.length) : path;
}
