import * as vscode from 'vscode';
import { LanguageClient, TransportKind, type Middleware } from 'vscode-languageclient/node';
import type { LanguageOptions } from '../core/protocol/language';
import type { RunOptions } from '../core/protocol/run';

export function createLanguageClient(context: vscode.ExtensionContext): LanguageClient {
  const server = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  const outputChannel = vscode.window.createOutputChannel('Jobgraph', { log: true });
  context.subscriptions.push(outputChannel);
  return new LanguageClient('jobgraph', 'Jobgraph', server, {
    documentSelector: [{ language: 'jobgraph' }, { language: 'jobgraph-pipeline' }],
    initializationOptions: (): LanguageOptions & RunOptions => ({
      ownClient: true,
      trusted: vscode.workspace.isTrusted,
    }),
    markdown: { isTrusted: { enabledCommands: ['jobgraph.reveal'] } },
    middleware: { provideCompletionItem: unlessWordWasLeft },
    outputChannel,
    traceOutputChannel: withoutSecretsOrData(outputChannel),
  });
}

/** VS Code would offer a late answer for the word that the user has begun meanwhile. With none, it asks again. */
const unlessWordWasLeft: Middleware['provideCompletionItem'] = async (document, position, context, token, next) => {
  const { version } = document;
  const items = await next(document, position, context, token);
  const editor = vscode.window.activeTextEditor;
  if (document.version === version || editor?.document !== document) return items;
  const typedSince = document.getText(new vscode.Range(position, editor.selection.active));
  return /^[\p{L}\p{N}_]*$/u.test(typedSince) ? items : [];
};

/** A verbose trace prints whole messages, and VS Code keeps every output channel in a file. */
function withoutSecretsOrData(channel: vscode.LogOutputChannel): vscode.LogOutputChannel {
  const trace = (message: string): void =>
    channel.trace(
      /"(secrets|rows|updates|debug|testsText|actual)":/.test(message)
        ? 'A message with secrets or data is left out.'
        : message,
    );
  return Object.create(channel, { trace: { value: trace } }) as vscode.LogOutputChannel;
}
