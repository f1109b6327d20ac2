import type { ReactElement, ReactNode } from 'react';
import { UNTRUSTED_MESSAGE } from '../../core/protocol/run';
import type { RunFailure } from '../../core/run/failure';
import { failureFixes } from '../../core/run/failure-fixes';
import { remediesFor, TRUST_REMEDY, type Remedy } from '../../core/run/remedies';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { openPanel, reveal, useStore } from '../editor/store';
import type { JobState } from '../job-state/store';
import { askForRemedy, type RunPanelState } from './run-store';

interface NoticeProps {
  severity: 'error' | 'warning' | 'info';
  children: ReactNode;
  actions?: ReactNode;
}

export function Notice({ severity, children, actions }: NoticeProps): ReactElement {
  return (
    <div className="run-notice" data-severity={severity}>
      <Icon name={severity} className={`severity-${severity}`} />
      <div className="run-notice-text">{children}</div>
      {actions && <div className="run-notice-actions">{actions}</div>}
    </div>
  );
}

export function UntrustedNotice(): ReactElement {
  const store = useStore<RunPanelState>();
  const manage = (
    <Button look="link" onClick={() => askForRemedy(store, TRUST_REMEDY)}>
      {TRUST_REMEDY.title}
    </Button>
  );
  return (
    <Notice severity="info" actions={manage}>
      {UNTRUSTED_MESSAGE}
    </Notice>
  );
}

/** In place of a panel that can do nothing without Spark. */
export function UntrustedPanel(): ReactElement {
  return (
    <div className="preview-message">
      <UntrustedNotice />
    </div>
  );
}

interface FailureProps {
  failure: RunFailure;
  ofPipeline?: boolean;
  onForce?(): void;
  /** Follows an edit that the failure offered. */
  onFixed?(): void;
}

export function FailureNotice({ failure, ofPipeline, onForce, onFixed }: FailureProps): ReactElement {
  const store = useStore<RunPanelState>();
  const { location, message } = failure;
  const fix = ({ title }: Remedy): void => {
    const intent = failureFixes(failure).find((offered) => offered.title === title)?.intent;
    if (!intent || !store.edit(intent)) return;
    reveal(store, intent.node, intent.path);
    onFixed?.();
  };
  const apply = (remedy: Remedy): void => {
    if (remedy.action === 'reveal') reveal(store, location?.node, location?.path.length ? location.path : undefined);
    else if (remedy.action === 'problems') openPanel(store, 'issues');
    else if (remedy.action === 'force') onForce?.();
    else if (remedy.action === 'fix') fix(remedy);
    else askForRemedy(store, remedy);
  };
  const actions = remediesFor(failure, ofPipeline).map((remedy) => (
    <Button key={remedy.title} look="link" onClick={() => apply(remedy)}>
      {remedy.title}
    </Button>
  ));
  return (
    <Notice severity="error" actions={actions}>
      {location && <strong>{[location.node, ...location.path.slice(0, 1)].join(' › ')}: </strong>}
      {message}
    </Notice>
  );
}

export function Spinner(): ReactElement {
  return <Icon name="loading" className="codicon-modifier-spin" />;
}

export function NodeLink({ node }: { node: string }): ReactElement {
  // A pipeline's page has no graph.
  const store = useStore<RunPanelState & Partial<Pick<JobState, 'graph'>>>();
  // An included transform's id starts with that of its include node.
  return (
    <Button
      look="link"
      title="Show it on the canvas"
      onClick={() => reveal(store, store.state.graph?.from(node)?.id ?? node.split('/')[0])}
    >
      {node}
    </Button>
  );
}
