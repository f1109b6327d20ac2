import type { ReactElement } from 'react';
import type { FieldDiff, JobDiff } from '../../core/diff/job-diff';
import { printInline } from '../../core/syntax/print-json';
import { Button } from '../controls/button';
import { DifferenceTag } from '../diff/picture';
import { SeverityIcon } from '../editor/issues-panel';
import { useStore } from '../editor/store';
import { Notice } from '../run/notices';
import { send, type AssistantState, type Fate, type Turn } from './store';

const FATE_WORDS: Record<Fate, string> = {
  open: '',
  accepted: 'Accepted.',
  discarded: 'Discarded.',
  superseded: 'Replaced by the next proposal.',
  outdated: 'The job has changed since, so this proposal no longer applies.',
};

export function TurnView({
  turn: { request, task, text, failure, proposal },
  isLast,
}: {
  turn: Turn;
  isLast: boolean;
}): ReactElement {
  const store = useStore<AssistantState>();
  const again = isLast && (
    <Button look="link" onClick={() => void send(store, request, task)}>
      Ask again
    </Button>
  );
  return (
    <article className="assistant-turn">
      <p className="assistant-request">{request}</p>
      <Prose text={text} />
      {failure && (
        <Notice severity="warning" actions={again}>
          {failure}
        </Notice>
      )}
      {proposal?.fate === 'open' && (
        <>
          <ul
            className="assistant-changes"
            aria-label="Problems that would remain"
            hidden={proposal.problems.length === 0}
          >
            {proposal.problems.map(({ severity, node, message }, index) => (
              <li key={index} className="assistant-row">
                <SeverityIcon severity={severity} />
                {node && <strong>{node}</strong>} {message}
              </li>
            ))}
          </ul>
          <Changes diff={proposal.diff} />
        </>
      )}
      {proposal && proposal.fate !== 'open' && (
        <p className="dim">
          {FATE_WORDS[proposal.fate]} {proposal.fate === 'outdated' && again}
        </p>
      )}
    </article>
  );
}

/** A model's words stay text: only its code and its emphasis are set apart, and nothing becomes a link or an image. */
export function Prose({ text }: { text: string }): ReactElement | undefined {
  if (text === '') return undefined;
  const parts = text.replace(/^(```\w*\n?|#{1,6} )/gm, '').split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/);
  return (
    <p className="assistant-prose">
      {parts.map((part, index) => {
        if (index % 2 === 0) return part;
        return part.startsWith('`') ? (
          <code key={index}>{part.slice(1, -1)}</code>
        ) : (
          <strong key={index}>{part.slice(2, -2)}</strong>
        );
      })}
    </p>
  );
}

/** Every value that would change, since a card shows only one line of a node. */
function Changes({ diff }: { diff: JobDiff }): ReactElement {
  const settings =
    diff.settings.length > 0
      ? [{ name: 'the job’s settings', difference: 'changed' as const, fields: diff.settings }]
      : [];
  const nodes = diff.nodes
    .filter(({ difference }) => difference !== 'same')
    .map(({ node, ...rest }) => ({ name: node.id, ...rest }));
  return (
    <ul className="assistant-changes" aria-label="Proposed changes">
      {[...nodes, ...settings].map(({ name, difference, fields }, index) => (
        <li key={index}>
          <DifferenceTag difference={difference} /> <strong>{name}</strong>{' '}
          {difference !== 'removed' && fields.map((field) => <FieldChange key={field.path.join('.')} field={field} />)}
        </li>
      ))}
    </ul>
  );
}

function FieldChange({ field: { path, before, after } }: { field: FieldDiff }): ReactElement {
  return (
    <span className="assistant-field">
      {path.join('.')}: {before !== undefined && <del>{printInline(before)}</del>}{' '}
      {after !== undefined && <ins>{printInline(after)}</ins>}
    </span>
  );
}
