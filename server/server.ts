import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { TextDocuments, TextDocumentSyncKind, type Connection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { checkJob } from '../core/lint/check-job';
import { diskFiles } from '../runner/disk-files';
import type { ServerContext } from './context';

export function startServer(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  const commands = new Map<string, (...args: unknown[]) => unknown>();
  const initializeListeners: ((options: unknown) => void)[] = [];
  const shutdownListeners: (() => void | Promise<void>)[] = [];
  const context: ServerContext = {
    connection,
    onInitialize: (listener) => initializeListeners.push(listener),
    onShutdown: (listener) => shutdownListeners.push(listener),
    onCommand: (command, handler) => commands.set(command, handler),
    textOf: async (uri) => documents.get(uri)?.getText() ?? readFile(URI.parse(uri).fsPath, 'utf8'),
    checkJob: async (uri) => checkJob(await context.textOf(uri), diskFiles(path.dirname(URI.parse(uri).fsPath))),
    showRunFailure: () => undefined,
    provideLearnedSchemas: () => undefined,
    learnedSchemasChanged: () => undefined,
  };
  connection.onInitialize(({ initializationOptions }) => {
    for (const listener of initializeListeners) listener(initializationOptions);
    const executeCommandProvider = { commands: [...commands.keys()] };
    return { capabilities: { textDocumentSync: TextDocumentSyncKind.Incremental, executeCommandProvider } };
  });
  connection.onExecuteCommand(({ command, arguments: args = [] }) => commands.get(command)?.(...args));
  connection.onShutdown(async () => void (await Promise.all(shutdownListeners.map((listener) => listener()))));
  documents.listen(connection);
  connection.listen();
}
