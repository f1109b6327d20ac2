import * as vscode from 'vscode';
import type { Message } from '../../core/protocol/assistant';

const JUSTIFICATION =
  'To draft, explain and fix the open job. Its definition and its column names are sent, with what looks like a secret hidden. Its rows are not.';

export const idOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** Throws as soon as the token is cancelled, since VS Code does not pass that on to a provider that has begun to reply. */
export async function* replyOf(
  model: vscode.LanguageModelChat,
  messages: readonly Message[],
  token: vscode.CancellationToken,
): AsyncIterable<string> {
  if (token.isCancellationRequested) throw new vscode.CancellationError();
  const stopped = new Promise<never>((_, reject) =>
    token.onCancellationRequested(() => reject(new vscode.CancellationError())),
  );
  const { User, Assistant } = vscode.LanguageModelChatMessage;
  const sent = messages.map(({ role, text }) => (role === 'user' ? User(text) : Assistant(text)));
  const response = await Promise.race([model.sendRequest(sent, { justification: JUSTIFICATION }, token), stopped]);
  const parts = response.text[Symbol.asyncIterator]();
  for (;;) {
    const part = await Promise.race([parts.next(), stopped]);
    if (part.done) return;
    yield part.value;
  }
}

export function inPlainWords(error: unknown): string {
  const { message } = error as Error;
  if (!(error instanceof vscode.LanguageModelError)) return message;
  switch (error.code) {
    case 'NoPermissions':
      return 'Jobgraph is not allowed to use this model. Ask again and allow it, or change that in the Accounts menu.';
    case 'Blocked':
      return `The model’s provider refused the request, as it does when a quota is used up. ${message}`;
    case 'NotFound':
      return 'That model is no longer available. Choose another.';
    default:
      return `The model failed: ${message}`;
  }
}
