import { spawn } from 'node:child_process';
import path from 'node:path';
import { build } from 'esbuild';
import { vi } from 'vitest';
import {
  createProtocolConnection,
  type Diagnostic,
  type InitializeResult,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { forNode } from '../../scripts/bundling';
import { scratchFolder } from './scratch';

let bundle: Promise<string> | undefined;

/** The command line, built from the source as it is now. */
export function builtCli(): Promise<string> {
  const outfile = path.join(scratchFolder(), 'cli.js');
  return (bundle ??= build({ ...forNode, entryPoints: ['cli/main.ts'], outfile }).then(() => outfile));
}

/** `jobgraph lsp` in a process of its own, with `folder` as its workspace. */
export async function startClient(folder: string, initialize: object) {
  const server = spawn(process.execPath, [await builtCli(), 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const published = new Map<string, PublishDiagnosticsParams>();
  const received: { method: string; params: unknown }[] = [];
  connection.onNotification(
    'textDocument/publishDiagnostics',
    (params: PublishDiagnosticsParams) => void published.set(params.uri, params),
  );
  for (const method of ['jobgraph/analysisChanged', 'window/logMessage']) {
    connection.onNotification(method, (params: unknown) => void received.push({ method, params }));
  }
  for (const method of ['client/registerCapability', 'window/showDocument']) {
    connection.onRequest(method, (params: unknown) => received.push({ method, params }) && { success: true });
  }
  connection.listen();
  const uriOf = (name: string): string => URI.file(path.join(folder, name)).toString();
  const workspaceFolders = [{ uri: uriOf(''), name: 'jobs' }];
  const { capabilities } = await connection.sendRequest<InitializeResult>('initialize', {
    processId: null,
    workspaceFolders,
    ...initialize,
  });
  await connection.sendNotification('initialized', {});
  return {
    connection,
    capabilities,
    received,
    uriOf,
    open: (name: string, text: string) =>
      connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: uriOf(name), languageId: 'jobgraph', version: 1, text },
      }),
    /** Waits until a file's errors and warnings have exactly these codes. */
    diagnostics: (name: string, codes: string[]): Promise<Diagnostic[]> =>
      vi.waitFor(
        () => {
          const found = published.get(uriOf(name))?.diagnostics.filter(({ severity = 1 }) => severity <= 2);
          if (found?.map(({ code }) => code).join() !== codes.join())
            throw new Error(`${name} has ${JSON.stringify(found)}`);
          return found;
        },
        { timeout: 20_000, interval: 10 },
      ),
    async stop(): Promise<number | null> {
      const exited = new Promise<number | null>((resolve) => server.on('exit', resolve));
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      return exited;
    },
  };
}
