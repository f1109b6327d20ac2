import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { ExtensionContext } from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { registerCanvas } from '../../../client/canvas/register';
import { historyRequest, type HostMessage } from '../../../core/protocol/canvas';
import { JOB_EDITOR } from '../../../core/protocol/job-canvas';
import { asText } from '../../../core/syntax/json';
import type { Bridge } from '../../../webview/editor/bridge';
import { createStore } from '../../../webview/editor/create-store';
import { JOB_LANGUAGE } from '../../../webview/job-state/document';
import { initialJobState } from '../../../webview/job-state/store';
import { commands, customEditors, EventEmitter, statusItems, Uri, workspace } from '../../support/page-vscode';
import { gestures, type Gesture } from '../../support/random-gestures';
import { scratchFolder } from '../../support/scratch';

const JOB = '{ "nodes": [{ "id": "big", "type": "filter", "condition": "qty > 1" }] }';

/** The page's store, wired to the extension's editor with no browser between them. */
async function openWithoutPage(file: string, writeMs: number) {
  writeFileSync(file, JOB);
  const document = await workspace.openTextDocument(Uri.file(file));
  document.whileWriting = () => new Promise((resolve) => setTimeout(resolve, writeMs));
  for (const action of ['undo', 'redo'] as const) commands.registerCommand(action, () => document.travel(action));

  const [toHost, toPage, disposed] = [new EventEmitter(), new EventEmitter<HostMessage>(), new EventEmitter()];
  customEditors.get(JOB_EDITOR)?.resolveCustomTextEditor(document, {
    active: true,
    onDidDispose: disposed.event,
    onDidChangeViewState: new EventEmitter().event,
    webview: {
      asWebviewUri: String,
      onDidReceiveMessage: toHost.event,
      postMessage: (message: HostMessage) => toPage.fire(message),
    },
  });
  const host: Bridge = {
    ask: async ({ method }, params) => toHost.fire({ id: 0, method, params }) as never,
    listen: ({ method }, handle) =>
      toPage.event((message) => 'method' in message && message.method === method && handle(message.params as never)),
    remember: () => undefined,
    remembered: () => undefined,
  };
  const store = createStore(host, initialJobState(host), JOB_LANGUAGE);
  await vi.advanceTimersByTimeAsync(0);

  function make(gesture: Gesture): unknown {
    const node = store.state.graph.node('big');
    const value = `${asText(node?.values.condition)}0`;
    if (gesture === 'type') return store.typeInto('', value, { kind: 'set', node: 'big', path: ['condition'], value });
    if (gesture === 'mute') return store.edit({ kind: 'mute', ids: ['big'], muted: !node?.muted });
    return gesture === 'save' ? document.save({ force: true }) : host.ask(historyRequest, { action: gesture });
  }

  function close(): void {
    disposed.fire(undefined);
    document.close();
  }
  return { store, document, make, close };
}

test('random edits, undos, redos and pauses end with the disk equal to the canvas', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const folder = scratchFolder();
  const context = { subscriptions: [], extensionUri: Uri.file(folder) } as unknown as ExtensionContext;
  registerCanvas(context, { onNotification: vi.fn() } as unknown as BaseLanguageClient, []);
  const saysSaved = (): boolean => statusItems.get(`${JOB_EDITOR}.saved`)?.text === '$(check) Saved';
  const file = path.join(folder, 'random.job.json');

  await fc.assert(
    fc.asyncProperty(gestures(12), fc.nat(80), async (steps, writeMs) => {
      const { store, document, make, close } = await openWithoutPage(file, writeMs);
      try {
        for (const { gesture, pause } of steps) {
          make(gesture);
          await vi.advanceTimersByTimeAsync(pause);
          if (saysSaved()) expect(readFileSync(file, 'utf8')).toBe(store.state.text);
        }
        await vi.runAllTimersAsync();
        expect(readFileSync(file, 'utf8')).toBe(store.state.text);
        expect({ saysSaved: saysSaved(), isDirty: document.hasDirtyTab }).toEqual({ saysSaved: true, isDirty: false });
      } finally {
        await vi.runAllTimersAsync();
        close();
      }
    }),
    { seed: 14, numRuns: 200 },
  );
});
