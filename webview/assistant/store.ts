import { create } from 'zustand';
import { logicOf } from '../../core/assistant/change';
import { diffJobs, type JobDiff } from '../../core/assistant/job-diff';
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
import { ask, listen, remember, remembered } from '../editor/bridge';
import { announce, closeInspector, select, useEditor } from '../editor/store';
import { edit } from '../job-state/document';
import { fitView } from '../job-state/viewport';

export type Fate = 'open' | 'accepted' | 'discarded' | 'outdated' | 'superseded';

export interface Turn {
  request: string;
  task: Question['task'];
  text: string;
  failure?: string;
  proposal?: Proposal & { diff: JobDiff; fate: Fate };
}

interface AssistantState {
  /** Undefined until the host has answered. */
  models: ModelInfo[] | undefined;
  model: string | undefined;
  turns: Turn[];
  underWay: (Progress & { request: string }) | undefined;
  /** What is typed, kept while the panel is closed. */
  draft: string;
}

export const useAssistant = create<AssistantState>(() => ({
  models: undefined,
  model: remembered<string>('model'),
  turns: [],
  underWay: undefined,
  draft: '',
}));

export const openProposal = ({ turns }: AssistantState): Turn['proposal'] =>
  turns.find(({ proposal }) => proposal?.fate === 'open')?.proposal;

listen(progressNotice, (progress) =>
  useAssistant.setState(({ underWay }) => ({ underWay: underWay && { ...underWay, ...progress } })),
);

// A proposal was checked against one job, and says nothing of another.
useEditor.subscribe(({ text = '' }, last) => {
  const proposal = text === last.text ? undefined : openProposal(useAssistant.getState());
  if (proposal && proposal.base !== logicOf(text)) settle('outdated');
});

export async function findModels(): Promise<void> {
  const models = await ask(modelsRequest, {}).catch(() => []);
  useAssistant.setState(({ model }) => ({ models, model: (models.find(({ id }) => id === model) ?? models[0])?.id }));
}

export function chooseModel(model: string): void {
  remember('model', model);
  useAssistant.setState({ model });
}

export async function send(request: string, task: Question['task'] = 'ask'): Promise<void> {
  const state = useAssistant.getState();
  const { model, turns, underWay } = state;
  if (underWay || model === undefined) return;
  useAssistant.setState({ underWay: { request, text: '', status: 'Waiting for the model…' } });
  const selection = [...useEditor.getState().selection];
  const pending = openProposal(state)?.changes ?? [];
  const answer = await ask(askRequest, {
    model,
    request,
    task,
    selection,
    pending,
    history: turns.flatMap(messagesOf),
  }).catch((error: Error) => ({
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
        proposal: answer.proposal && reviewOf(answer.proposal),
      }
    : { request, task, text: useAssistant.getState().underWay?.text ?? '', failure: 'Stopped. Nothing was changed.' };
  if (turn.proposal) {
    settle('superseded');
    // The canvas's keys must not act on nodes that the proposal covers.
    select([]);
    closeInspector();
  }
  useAssistant.setState((now) => ({ turns: [...now.turns, turn], underWay: undefined }));
  announce(
    turn.failure ??
      (turn.proposal ? 'The assistant proposes a change. Accept or discard it.' : 'The assistant has answered.'),
  );
}

export const stop = (): void => void ask(stopRequest, {});

export function accept(): void {
  const proposal = openProposal(useAssistant.getState());
  if (!proposal || useAssistant.getState().underWay || !edit(...proposal.intents)) return;
  if (proposal.diff.nodes.every(({ difference }) => difference === 'added')) requestAnimationFrame(() => fitView());
  // The edit itself has just made it look outdated.
  replaceProposal(({ intents }) => intents === proposal.intents, 'accepted');
  announce('The proposal is applied. Undo takes it back.');
}

export const discard = (): void => settle('discarded');

export const clearConversation = (): void => useAssistant.setState({ turns: [] });

const settle = (fate: Fate): void => replaceProposal((proposal) => proposal.fate === 'open', fate);

function replaceProposal(isMeant: (proposal: NonNullable<Turn['proposal']>) => boolean, fate: Fate): void {
  useAssistant.setState(({ turns }) => ({
    turns: turns.map((turn) =>
      turn.proposal && isMeant(turn.proposal) ? { ...turn, proposal: { ...turn.proposal, fate } } : turn,
    ),
  }));
}

function reviewOf(proposal: Proposal): Turn['proposal'] {
  const { text = '', uri } = useEditor.getState();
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
