import type * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

export function createLanguageClient(context: vscode.ExtensionContext): LanguageClient {
  const server = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  return new LanguageClient('jobgraph', 'Jobgraph', server, {
    documentSelector: [{ language: 'jobgraph' }],
    initializationOptions: { ownClient: true },
    markdown: { isTrusted: { enabledCommands: ['jobgraph.reveal'] } },
  });
}
