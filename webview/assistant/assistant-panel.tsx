import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { findModelRequest, MAX_REQUEST_LENGTH } from '../../core/protocol/assistant';
import { Button, IconButton } from '../controls/button';
import { Select } from '../controls/inputs';
import { update, useEditor, useStore } from '../editor/store';
import { useJob } from '../job-state/store';
import { Spinner } from '../run/notices';
import './assistant.css';
import { chooseModel, clearConversation, findModels, send, stop, useAssistant, type AssistantState } from './store';
import { Prose, TurnView } from './turn';

export function AssistantPanel(): ReactElement {
  const store = useStore<AssistantState>();
  const hasNoModel = useAssistant(({ models }) => models?.length === 0);
  useEffect(() => void findModels(store), [store]);
  return (
    <div className="assistant">
      {hasNoModel ? <NoModel /> : <Conversation />}
      {!hasNoModel && <Composer />}
    </div>
  );
}

function NoModel(): ReactElement {
  const store = useStore<AssistantState>();
  return (
    <div className="assistant-intro">
      <h2>No language model is available</h2>
      <p>
        The assistant uses a model that VS Code already has, so Jobgraph holds no keys. Sign in to GitHub Copilot, or
        install an extension that provides models, which may be local ones. AI features must not be turned off in the
        settings.
      </p>
      <div className="assistant-row">
        <Button look="primary" data-first-focus onClick={() => void store.host.ask(findModelRequest, {})}>
          Find a model provider
        </Button>
        <Button onClick={() => void findModels(store)}>Check again</Button>
      </div>
    </div>
  );
}

function Conversation(): ReactElement {
  const turns = useAssistant((state) => state.turns);
  const underWay = useAssistant((state) => state.underWay);
  const log = useRef<HTMLDivElement>(null);
  const count = turns.length + (underWay ? 0.5 : 0);
  useEffect(() => {
    // The start of the last exchange, since a long answer is read from its top.
    const last = log.current?.lastElementChild;
    if (last instanceof HTMLElement) log.current?.scrollTo({ top: last.offsetTop });
  }, [count]);
  return (
    <div className="assistant-log" ref={log} role="region" aria-label="Conversation" tabIndex={0}>
      {count === 0 && (
        <p className="dim">
          Describe a job or a change, or ask about this one. The model gets the job’s definition, its column names and
          its problems, with what looks like a secret hidden, and never rows. Nothing changes until you accept.
        </p>
      )}
      {turns.map((turn, index) => (
        <TurnView key={index} turn={turn} isLast={index === turns.length - 1 && !underWay} />
      ))}
      {underWay && (
        <article className="assistant-turn">
          <p className="assistant-request">{underWay.request}</p>
          <Prose text={underWay.text} />
          <p className="assistant-row dim" role="status">
            <Spinner /> {underWay.status}
          </p>
        </article>
      )}
    </div>
  );
}

function Composer(): ReactElement {
  const store = useStore<AssistantState>();
  const { draft, models = [], model, underWay, turns } = useAssistant();
  const isEmpty = useJob(({ graph }) => graph.nodes.length === 0);
  const selection = useEditor((state) => state.selection.nodes);
  const hasProblems = useEditor(({ problems }) =>
    problems.some(({ severity, code }) => severity !== 'info' && code !== 'run-failed'),
  );
  const isIdle = !underWay && model !== undefined;
  const submit = (): void => {
    if (!isIdle || draft.trim() === '') return;
    update(store, 'assistant', { draft: '' });
    void send(store, draft.trim());
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // VS Code would undo the document's last edit in place of the typing.
    if ((event.ctrlKey || event.metaKey) && /^[zya]$/i.test(event.key)) event.stopPropagation();
    if (event.key !== 'Enter' || event.shiftKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing)
      return;
    event.preventDefault();
    submit();
  };
  return (
    <div className="assistant-composer">
      <textarea
        className="text-input"
        aria-label="Request"
        data-first-focus
        rows={2}
        maxLength={MAX_REQUEST_LENGTH}
        placeholder={
          isEmpty
            ? 'Read data/orders.csv, keep the paid orders and merge them into a Delta table'
            : 'Describe a change, or ask a question'
        }
        value={draft}
        onChange={({ target }) => update(store, 'assistant', { draft: target.value })}
        onKeyDown={onKeyDown}
      />
      <div className="assistant-row">
        {!isEmpty && (
          <Button
            look="link"
            disabled={!isIdle}
            onClick={() =>
              void send(store, `Explain ${selection.length > 0 ? selection.join(', ') : 'this job'}.`, 'explain')
            }
          >
            {selection.length > 0 ? 'Explain the selection' : 'Explain this job'}
          </Button>
        )}
        {!isEmpty && hasProblems && (
          <Button look="link" disabled={!isIdle} onClick={() => void send(store, 'Fix this job’s problems.', 'fix')}>
            Fix its problems
          </Button>
        )}
        <span className="assistant-gap" />
        {turns.length > 0 && (
          <IconButton
            icon="clear-all"
            label="Clear the conversation"
            disabled={!isIdle}
            onClick={() => clearConversation(store)}
          />
        )}
        <Select aria-label="Model" value={model ?? ''} onChange={({ target }) => chooseModel(store, target.value)}>
          {models.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
        <Button
          look={underWay ? 'secondary' : 'primary'}
          icon={underWay ? 'debug-stop' : 'send'}
          disabled={!underWay && (!isIdle || draft.trim() === '')}
          onClick={underWay ? () => stop(store) : submit}
        >
          {underWay ? 'Stop' : 'Send'}
        </Button>
      </div>
    </div>
  );
}
