/** The real language server, in a process of its own. */
import { spawn } from 'node:child_process';
import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { build } from 'esbuild';
import { createProtocolConnection, type PublishDiagnosticsParams } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { forNode } from '../scripts/bundling';

const REPORT = "process.on('exit', () => require('fs').writeSync(2, JSON.stringify(process.resourceUsage())));";
const outfile = path.resolve('.scratch/bench-server.js');
let bundle: Promise<unknown> | undefined;

export type LanguageServer = Awaited<ReturnType<typeof startServer>>;

/** With a folder, that is its workspace, and it starts to index it. */
export async function startServer(folder?: string) {
  await (bundle ??= build({
    ...forNode,
    entryPoints: ['server/main.ts'],
    outfile,
    minify: true,
    banner: { js: REPORT },
  }));
  const server = spawn(process.execPath, [outfile, '--stdio']);
  const usage = readAll(server.stderr);
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const listeners = new Set<(published: PublishDiagnosticsParams) => void>();
  connection.onNotification('textDocument/publishDiagnostics', (published: PublishDiagnosticsParams) => {
    for (const listener of listeners) listener(published);
  });
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: null,
    capabilities: {},
    rootUri: folder && URI.file(folder).toString(),
  });
  await connection.sendNotification('initialized', {});
  const versions = new Map<string, number>();

  const published = (isWanted: (published: PublishDiagnosticsParams) => boolean): Promise<PublishDiagnosticsParams> =>
    new Promise((resolve) => {
      const listener = (next: PublishDiagnosticsParams): void => {
        if (isWanted(next) && listeners.delete(listener)) resolve(next);
      };
      listeners.add(listener);
    });

  return {
    connection,
    published,
    /** Opens or changes a document, and waits for the problems of that version or a later one. */
    edit(uri: string, text: string): Promise<PublishDiagnosticsParams> {
      const version = (versions.get(uri) ?? 0) + 1;
      versions.set(uri, version);
      const textDocument = { uri, version };
      void (version === 1
        ? connection.sendNotification('textDocument/didOpen', {
            textDocument: { ...textDocument, languageId: 'jobgraph', text },
          })
        : connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] }));
      return published((next) => next.uri === uri && (next.version ?? 0) >= version);
    },
    /** Gives its peak resident memory, and its time on the processors. */
    async stop(): Promise<{ megabytes: number; cpuSeconds: number }> {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(await usage) as NodeJS.ResourceUsage;
      return { megabytes: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
    },
  };
}
