import { lintDraft } from '../../../core/assistant/lint-draft';
import { converse, type ConversationContext } from '../../../core/assistant/converse';
import { editsFor } from '../../../core/edit/edits';
import { applyTextEdits } from '../../../core/edit/pieces';
import { NO_FILES, type JobFiles } from '../../../core/model/files';
import type { Message, Progress, Question } from '../../../core/protocol/assistant';

export const block = (change: object): string => `\`\`\`json\n${JSON.stringify(change)}\n\`\`\``;

/** One exchange with a model that gives these replies in turn, a few characters at a time. */
export async function exchange(
  text: string,
  replies: string[],
  {
    files = NO_FILES,
    around,
    ...question
  }: Partial<Question> & { files?: JobFiles; around?: Partial<ConversationContext> } = {},
) {
  const sent: Message[][] = [];
  const progress: Progress[] = [];
  const answer = await converse(
    { request: 'Do it.', task: 'ask', history: [], selection: [], pending: [], ...question },
    {
      text,
      name: 'test',
      maxInputTokens: 100_000,
      async *send(messages) {
        const reply = replies[sent.push([...messages]) - 1];
        if (reply === undefined) throw new Error('The model was asked once too often.');
        yield* reply.match(/[^]{1,7}/g) ?? [];
      },
      lint: (draft) => lintDraft(draft, files),
      onProgress: (step) => progress.push(step),
      ...around,
    },
  );
  const edits = answer.proposal && editsFor(text, answer.proposal.intents, 'test');
  return {
    ...answer,
    sent,
    progress,
    all: sent
      .flat()
      .map((message) => message.text)
      .join('\n'),
    accepted: edits?.ok ? applyTextEdits(text, edits.edits) : undefined,
  };
}
