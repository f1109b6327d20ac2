import type { ReactElement, ReactNode } from 'react';
import type { Severity } from '../../core/diagnostics/framework/problem';
import { Icon } from '../controls/icon';
import { SeverityIcon } from './issues-panel';
import './node-card.css';

export interface CardFace {
  /** A codicon's name. */
  icon: string;
  /** Picks the colour, by the class `tone-…`. */
  tone: string;
  title: string;
  /** Dimmed, after the title. */
  name: string;
  summary: string;
  tooltip?: string;
  muted?: boolean;
  issues?: { severity: Severity; messages: readonly string[] };
}

interface NodeCardProps {
  face: CardFace;
  onShowIssues(): void;
  children?: ReactNode;
}

/** The box of a node or a step. Whatever holds it takes the focus and carries the name for screen readers. */
export function NodeCard({ face, onShowIssues, children }: NodeCardProps): ReactElement {
  const { icon, tone, title, name, summary, tooltip, muted, issues } = face;
  return (
    <div className={`card tone-${tone}`} data-muted={muted || undefined} data-severity={issues?.severity}>
      <div className="card-head" title={tooltip}>
        <Icon name={muted ? 'eye-closed' : icon} className="tone-icon" />
        <span className="card-title">{title}</span>
        <span className="card-name">{name}</span>
      </div>
      <div className="card-summary" title={summary}>
        {summary}
      </div>
      {issues && (
        <span
          className="card-issues nodrag"
          title={issues.messages.join('\n')}
          onClick={(event) => {
            event.stopPropagation();
            onShowIssues();
          }}
        >
          <SeverityIcon severity={issues.severity} />
          {issues.messages.length > 1 && issues.messages.length}
        </span>
      )}
      {children}
    </div>
  );
}
