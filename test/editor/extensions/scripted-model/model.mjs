import * as vscode from 'vscode';

const MODEL = {
  id: 'scripted',
  name: 'Scripted model',
  family: 'scripted',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 4_000,
  capabilities: {},
};
const PART_LENGTH = 16;

/** `scriptedModel.play(replies)` offers the model, and without replies withdraws it. `scriptedModel.log()` says what it saw. */
export function activate(context) {
  const changed = new vscode.EventEmitter();
  let replies;
  let log;
  const provider = {
    onDidChangeLanguageModelChatInformation: changed.event,
    provideLanguageModelChatInformation: () => (replies ? [MODEL] : []),
    provideTokenCount: (_model, text) => Promise.resolve(String(text).length),
    async provideLanguageModelChatResponse(_model, messages, _options, progress, token) {
      log.requests.push(messages.map(({ content }) => content.map((part) => part.value).join('')));
      const { text = '', error, hangs } = replies.shift();
      for (let at = 0; at < text.length; at += PART_LENGTH)
        progress.report(new vscode.LanguageModelTextPart(text.slice(at, at + PART_LENGTH)));
      if (error) throw new Error(error);
      if (hangs) await new Promise((resolve) => token.onCancellationRequested(resolve));
    },
  };
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('scripted', provider),
    vscode.commands.registerCommand('scriptedModel.log', () => log),
    vscode.commands.registerCommand('scriptedModel.play', (script) => {
      replies = script;
      log = { requests: [] };
      changed.fire();
    }),
  );
}
