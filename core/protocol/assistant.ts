/** What the assistant's panel asks of the extension host. The panel keeps the conversation. */
import * as z from 'zod';
import type { Intent } from '../model/intent';
import type { Problem } from '../diagnostics/framework/problem';
import { canvasNotice, canvasRequest, noParams } from './canvas';

export const MAX_REQUEST_LENGTH = 20_000;

export interface ModelInfo {
  id: string;
  name: string;
}

const message = z.object({ role: z.enum(['user', 'assistant']), text: z.string() });
export type Message = z.infer<typeof message>;

const question = z.object({
  request: z.string().max(MAX_REQUEST_LENGTH),
  /** `explain` takes no change from the model, and `fix` also counts the problems that were there before. */
  task: z.enum(['ask', 'explain', 'fix']),
  history: z.array(message),
  /** The ids of the selected nodes, which "this" may mean. */
  selection: z.array(z.string()),
  /** The `changes` of a proposal that is still open, and that this request builds on. */
  pending: z.array(z.string()),
});
export type Question = z.infer<typeof question>;

export interface Proposal {
  /** One undo step. They fit only the job that `base` describes. */
  intents: Intent[];
  /** `logicOf` the text that it was made for. */
  base: string;
  /** The model's own blocks of JSON, in order. */
  changes: string[];
  /** The errors and warnings that the job would have. */
  problems: Problem[];
}

export interface Answer {
  text: string;
  proposal?: Proposal;
  /** Why there is no proposal, although the model tried to make one. */
  failure?: string;
}

export interface Progress {
  /** The reply so far, without its JSON. */
  text: string;
  status: string;
}

export const modelsRequest = canvasRequest<ModelInfo[]>()('assistant/models', noParams);

/** The answer is null where the user stopped it. */
export const askRequest = canvasRequest<Answer | null>()('assistant/ask', question.extend({ model: z.string() }));

export const stopRequest = canvasRequest()('assistant/stop', noParams);

export const findModelRequest = canvasRequest()('assistant/findModel', noParams);

export const progressNotice = canvasNotice<Progress>('assistant/progress');
