import { cancelSuggestRequest, suggestRequest } from '../../core/protocol/trace-canvas';
import { refused } from '../../core/run/failure';
import { counted } from '../../core/run/wording';
import { suggestionsSummary, type Suggestion, type SuggestOutcome } from '../../core/suggest/suggest-rules';
import { announce, inspect, selectorHook, type Store } from '../editor/store';
import { editGraph } from '../job-state/document';
import { intentsToInsert } from '../job-state/placing';
import type { JobState } from '../job-state/store';
import { fingerprintsOf } from './run-store';

interface Suggesting {
  /** A link. */
  node: string;
  /** Of that node, when its rows were measured. */
  fingerprint: string | undefined;
  /** Undefined while they are. */
  outcome: SuggestOutcome | undefined;
}

export interface SuggestState extends JobState {
  suggesting: Suggesting | undefined;
}

export const useSuggestState = selectorHook((state: SuggestState) => state);

export const fingerprintAt = ({ document, graph }: JobState, link: string): string | undefined =>
  fingerprintsOf(document.job).get(graph.from(link)?.id ?? link);

export async function suggest(store: Store<SuggestState>, node: string, force: boolean): Promise<void> {
  const suggesting = { node, fingerprint: fingerprintAt(store.state, node), outcome: undefined };
  store.set({ suggesting });
  const outcome = await store.host.ask(suggestRequest, { node, force }).catch(refused);
  if (store.state.suggesting !== suggesting) return;
  store.set({ suggesting: outcome.status === 'cancelled' ? undefined : { ...suggesting, outcome } });
  if (outcome.status === 'succeeded') announce(store, suggestionsSummary(outcome));
  if (outcome.status === 'failed') announce(store, `No rules could be suggested: ${outcome.error.message}`);
}

export function closeSuggestions(store: Store<SuggestState>): void {
  if (!store.state.suggesting?.outcome) void store.host.ask(cancelSuggestRequest, {});
  store.set({ suggesting: undefined });
}

/** Nothing takes the new check's invalid rows yet, so one of those must fail the run rather than vanish. */
export function addCheck(store: Store<SuggestState>, link: string, chosen: readonly Suggestion[]): void {
  const values = { type: 'check', max_invalid: 0, rules: chosen.map(({ rule }) => rule) };
  const { id, intents } = intentsToInsert(store.state, link, values);
  if (!editGraph(store, ...intents)) return;
  closeSuggestions(store);
  inspect(store, id);
  const advice =
    'A row that breaks one fails the run. To set such rows aside, link its Invalid port and raise the limit.';
  announce(store, `Added ${id}, with ${counted(chosen.length, 'rule')}. ${advice}`, { visible: true });
}
