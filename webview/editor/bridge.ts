import type { CanvasNotice, CanvasRequest, HostMessage, PageMessage } from '../../core/protocol/canvas';

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

const vscode = acquireVsCodeApi();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
const listeners = new Map<string, Set<(params: unknown) => void>>();
let lastId = 0;

/** Asks the extension host, or through it the language server. */
export function ask<Params, Result>(request: CanvasRequest<Params, Result>, params: Params): Promise<Result> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    vscode.postMessage({ id: lastId, method: request.method, params });
  });
}

/** Returns the function that stops listening. */
export function listen<Params>(notice: CanvasNotice<Params>, handle: (params: Params) => void): () => void {
  const listener = (params: unknown): void => handle(params as Params);
  const ofNotice = listeners.get(notice.method) ?? new Set();
  listeners.set(notice.method, ofNotice.add(listener));
  return () => void ofNotice.delete(listener);
}

/** VS Code keeps these values for as long as the editor's tab lives, across reloads of the window. */
export function remember(key: string, value: unknown): void {
  vscode.setState({ ...vscode.getState(), [key]: value });
}

export function remembered<Value>(key: string): Value | undefined {
  return vscode.getState()?.[key] as Value | undefined;
}

window.addEventListener('message', ({ data: message, origin }: MessageEvent<HostMessage>) => {
  if (origin !== window.origin) return;
  if ('method' in message) return listeners.get(message.method)?.forEach((listener) => listener(message.params));
  const asker = waiting.get(message.id);
  waiting.delete(message.id);
  if ('error' in message) asker?.reject(new Error(message.error));
  else asker?.resolve(message.result);
});
