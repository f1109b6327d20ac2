import { expect, test, vi } from 'vitest';
import { CancellationToken, LSPErrorCodes, type Connection } from 'vscode-languageserver/node';
import { printJob } from '../../../core/syntax/print-json';
import { JobKind } from '../../../server/documents/job-kind';
import { Workspace } from '../../../server/documents/workspace';
import { WorkspaceIndex } from '../../../server/documents/workspace-index';
import { chain } from '../../support/projects';

const uri = 'untitled:long.job.json';
const LONG = printJob(chain('in', Array(900).fill({ type: 'filter', condition: 'id > 0' }), 'out'));

test('of requests that have queued up behind edits to a long text, only the last is worked on', async () => {
  // The test delivers the editor's messages itself, so that no clock decides their order.
  const handlers: Record<string, (params: object) => void> = {};
  const connection = new Proxy({}, { get: (_, name: string) => (handler: never) => (handlers[name] = handler) });
  const index = new WorkspaceIndex(() => undefined);
  const kind = new JobKind(index.project);
  const lint = vi.spyOn(kind, 'lint');
  const workspace = new Workspace(connection as Connection, [kind], index, () => undefined);
  const ask = (token = CancellationToken.None): Promise<unknown> =>
    workspace.snapshotFor(uri, token).then(
      ({ text }) => text.version,
      ({ code }) => code,
    );

  handlers.onDidOpenTextDocument?.({ textDocument: { uri, languageId: 'jobgraph', version: 1, text: LONG } });
  const answers = [2, 3, 4].map((version) => {
    handlers.onDidChangeTextDocument?.({ textDocument: { uri, version }, contentChanges: [{ text: LONG }] });
    return ask();
  });
  const { ContentModified, RequestCancelled } = LSPErrorCodes;
  expect(await Promise.all([...answers, ask(CancellationToken.Cancelled)])).toEqual([
    ContentModified,
    ContentModified,
    4,
    RequestCancelled,
  ]);
  expect(lint).toHaveBeenCalledOnce();
});
