import { logicOf } from '../../core/assistant/change';
import { diffJobs, type JobDiff } from '../../core/diff/job-diff';
import { editsFor } from '../../core/edit/edits';
import { applyTextEdits } from '../../core/edit/pieces';
import { parseJob } from '../../core/model/job';
import {
  askRequest,
  modelsRequest,
  progressNotice,
  stopRequest,
  type Message,
  type ModelInfo,
  type Progress,
  type Proposal,
  type Question,
} from '../../core/protocol/assistant';
import { fileStem } from '../../core/protocol/canvas';
import type { Bridge } from '../editor/bridge';
import { announce, closeInspector, select, selectorHook, update, type Store } from '../editor/store';
import type { JobState } from '../job-state/store';
import { fitView } from '../job-state/viewport';

export type Fate = 'open' | 'accepted' | 'discarded' | 'outdated' | 'superseded';

export interface Turn {
  request: string;
  task: Question['task'];
  text: string;
  failure?: string;
  proposal?: Proposal & { diff: JobDiff; fate: Fate };
}

interface Conversation {
  /** Undefined until the host has answered. */
  models: ModelInfo[] | undefined;
  model: string | undefined;
  turns: Turn[];
  underWay: (Progress & { request: string }) | undefined;
  /** What is typed, kept while the panel is closed. */
  draft: string;
}

export interface AssistantState extends JobState {
  assistant: Conversation;
}

export function initialAssistant(host: Bridge): Conversation {
  return {
    models: undefined,
    model: host.remembered<string>('model'),
    turns: [],
    underWay: undefined,
    draft: '',
  };
}

export const useAssistant = selectorHook((state: AssistantState) => state.assistant);

export const openProposal = ({ turns }: Conversation): Turn['proposal'] =>
  turns.find(({ proposal }) => proposal?.fate === 'open')?.proposal;

export function followAssistant(store: Store<AssistantState>): void {
  store.host.listen(progressNotice, (progress) => {
    const { underWay } = store.state.assistant;
    update(store, 'assistant', { underWay: underWay && { ...underWay, ...progress } });
  });

  // A proposal was checked against one job, and says nothing of another.
  store.subscribe(({ text = '' }, last) => {
    const proposal = text === last.text ? undefined : openProposal(store.state.assistant);
    if (proposal && proposal.base !== logicOf(text)) settle(store, 'outdated');
  });
}

export async function findModels(store: Store<AssistantState>): Promise<void> {
  const models = await store.host.ask(modelsRequest, {}).catch(() => []);
  const { model } = store.state.assistant;
  update(store, 'assistant', { models, model: (models.find(({ id }) => id === model) ?? models[0])?.id });
}

export function chooseModel(store: Store<AssistantState>, model: string): void {
  store.host.remember('model', model);
  update(store, 'assistant', { model });
}

export async function send(
  store: Store<AssistantState>,
  request: string,
  task: Question['task'] = 'ask',
): Promise<void> {
  const state = store.state.assistant;
  const { model, turns, underWay } = state;
  if (underWay || model === undefined) return;
  update(store, 'assistant', { underWay: { request, text: '', status: 'Waiting for the model…' } });
  const selection = [...store.state.selection.nodes];
  const pending = openProposal(state)?.changes ?? [];
  const answer = await store.host
    .ask(askRequest, {
      model,
      request,
      task,
      selection,
      pending,
      history: turns.flatMap(messagesOf),
    })
    .catch((error: Error) => ({
      text: '',
      failure: error.message,
      proposal: undefined,
    }));
  const turn: Turn = answer
    ? {
        request,
        task,
        text: answer.text,
        failure: answer.failure,
        proposal: answer.proposal && reviewOf(store, answer.proposal),
      }
    : { request, task, text: store.state.assistant.underWay?.text ?? '', failure: 'Stopped. Nothing was changed.' };
  if (turn.proposal) {
    settle(store, 'superseded');
    // The canvas's keys must not act on nodes that the proposal covers.
    select(store, []);
    closeInspector(store);
  }
  update(store, 'assistant', { turns: [...store.state.assistant.turns, turn], underWay: undefined });
  announce(
    store,
    turn.failure ??
      (turn.proposal ? 'The assistant proposes a change. Accept or discard it.' : 'The assistant has answered.'),
  );
}

export const stop = (store: Store<AssistantState>): void => void store.host.ask(stopRequest, {});

export function accept(store: Store<AssistantState>): void {
  const proposal = openProposal(store.state.assistant);
  if (!proposal || store.state.assistant.underWay || !store.edit(...proposal.intents)) return;
  if (proposal.diff.nodes.every(({ difference }) => difference === 'added'))
    requestAnimationFrame(() => fitView(store));
  // The edit itself has just made it look outdated.
  replaceProposal(store, ({ intents }) => intents === proposal.intents, 'accepted');
  announce(store, 'The proposal is applied. Undo takes it back.');
}

export const discard = (store: Store<AssistantState>): void => settle(store, 'discarded');

export const clearConversation = (store: Store<AssistantState>): void => update(store, 'assistant', { turns: [] });

const settle = (store: Store<AssistantState>, fate: Fate): void =>
  replaceProposal(store, (proposal) => proposal.fate === 'open', fate);

function replaceProposal(
  store: Store<AssistantState>,
  isMeant: (proposal: NonNullable<Turn['proposal']>) => boolean,
  fate: Fate,
): void {
  update(store, 'assistant', {
    turns: store.state.assistant.turns.map((turn) =>
      turn.proposal && isMeant(turn.proposal) ? { ...turn, proposal: { ...turn.proposal, fate } } : turn,
    ),
  });
}

function reviewOf(store: Store<AssistantState>, proposal: Proposal): Turn['proposal'] {
  const { text = '', uri } = store.state;
  const result = logicOf(text) === proposal.base ? editsFor(text, proposal.intents, fileStem(uri)) : undefined;
  const after = result?.ok ? applyTextEdits(text, result.edits) : text;
  return { ...proposal, diff: diffJobs(parseJob(text), parseJob(after)), fate: result?.ok ? 'open' : 'outdated' };
}

function messagesOf({ request, text, proposal }: Turn): Message[] {
  const reply = [text, proposal && `(My proposal is ${proposal.fate}.)`].filter(Boolean).join('\n');
  return reply === ''
    ? []
    : [
        { role: 'user', text: request },
        { role: 'assistant', text: reply },
      ];
}
