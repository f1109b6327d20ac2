import * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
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
    outputChannel,
    traceOutputChannel: withoutSecretsOrData(outputChannel),
  });
}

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
