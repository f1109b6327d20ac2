import { useId, useState, type ReactElement } from 'react';
import { suggestionsSummary, type Suggestion, type Suggestions } from '../../core/suggest/suggest-rules';
import { Button, IconButton } from '../controls/button';
import { Checkbox } from '../controls/inputs';
import { useEditor, useStore } from '../editor/store';
import { FailureNotice, Notice, Spinner } from './notices';
import {
  addCheck,
  closeSuggestions,
  fingerprintAt,
  suggest,
  useSuggestState,
  type SuggestState,
} from './suggest-store';
import './suggestions.css';

/** Beside the preview of the rows that the rules are for. */
export function SuggestionsPane({ link }: { link: string }): ReactElement | null {
  const store = useStore<SuggestState>();
  const suggesting = useSuggestState((state) => state.suggesting);
  const isStale = useSuggestState((state) => fingerprintAt(state, link) !== state.suggesting?.fingerprint);
  if (suggesting?.node !== link) return null;
  const { outcome } = suggesting;
  const again = (
    <Button look="link" onClick={() => void suggest(store, link, false)}>
      Measure Again
    </Button>
  );
  return (
    <section className="suggestions" aria-label="Suggested rules">
      <header>
        {!outcome && <Spinner />}
        <h3>
          {!outcome
            ? 'Measuring all the rows…'
            : outcome.status === 'succeeded'
              ? suggestionsSummary(outcome)
              : 'No rules'}
        </h3>
        <IconButton icon="close" label="Close the suggestions" onClick={() => closeSuggestions(store)} />
      </header>
      {outcome?.status === 'failed' && (
        <FailureNotice failure={outcome.error} onForce={() => void suggest(store, link, true)} />
      )}
      {outcome?.status === 'succeeded' && isStale && (
        <Notice severity="warning" actions={again}>
          The job has changed since its rows were measured.
        </Notice>
      )}
      {outcome?.status === 'succeeded' && !isStale && outcome.suggestions.length > 0 && (
        <Choices link={link} {...outcome} />
      )}
    </section>
  );
}

function Choices({ link, suggestions }: Suggestions & { link: string }): ReactElement {
  const store = useStore<SuggestState>();
  const id = useId();
  const readOnly = useEditor((state) => state.readOnly);
  const [ticked, setTicked] = useState<readonly Suggestion[]>([]);
  const tick = (changed: Suggestion, isOn: boolean): void =>
    setTicked(suggestions.filter((each) => (each === changed ? isOn : ticked.includes(each))));
  const areAll = ticked.length === suggestions.length;
  return (
    <>
      <ul>
        {suggestions.map((suggestion, index) => (
          <li key={index}>
            <Checkbox
              checked={ticked.includes(suggestion)}
              aria-describedby={`${id}${index}`}
              onChange={({ target }) => tick(suggestion, target.checked)}
            >
              {suggestion.claim}
            </Checkbox>
            <span id={`${id}${index}`} className="dim">
              {suggestion.evidence}
            </span>
          </li>
        ))}
      </ul>
      <footer>
        <Button look="primary" disabled={ticked.length === 0 || readOnly} onClick={() => addCheck(store, link, ticked)}>
          Add a Check
        </Button>
        <Button look="link" onClick={() => setTicked(areAll ? [] : suggestions)}>
          {areAll ? 'Tick None' : 'Tick All'}
        </Button>
      </footer>
    </>
  );
}
