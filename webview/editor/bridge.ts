import type { CanvasNotice, CanvasRequest, HostMessage, PageMessage } from '../../core/protocol/canvas';

export interface WebviewApi {
  postMessage(message: PageMessage): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
}

/** The page's way to the extension host. */
export interface Bridge {
  /** Asks the extension host, or through it the language server. */
  ask<Params, Result>(request: CanvasRequest<Params, Result>, params: Params): Promise<Result>;
  listen<Params>(notice: CanvasNotice<Params>, handle: (params: Params) => void): void;
  /** VS Code keeps these values for as long as the editor's tab lives, across reloads of the window. */
  remember(key: string, value: unknown): void;
  remembered<Value>(key: string): Value | undefined;
}

export function createBridge(vscode: WebviewApi): Bridge {
  const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  const listeners = new Map<string, ((params: never) => void)[]>();
  let lastId = 0;

  window.addEventListener('message', ({ data: message, origin }: MessageEvent<HostMessage>) => {
    if (origin !== window.origin) return;
    if ('method' in message) return listeners.get(message.method)?.forEach((handle) => handle(message.params as never));
    const asker = waiting.get(message.id);
    waiting.delete(message.id);
    if ('error' in message) asker?.reject(new Error(message.error));
    else asker?.resolve(message.result);
  });

  return {
    ask: ({ method }, params) =>
      new Promise((resolve, reject) => {
        waiting.set(++lastId, { resolve, reject });
        vscode.postMessage({ id: lastId, method, params });
      }),
    listen: ({ method }, handle) => void listeners.set(method, [...(listeners.get(method) ?? []), handle]),
    remember: (key, value) => vscode.setState({ ...vscode.getState(), [key]: value }),
    remembered: <Value>(key: string) => vscode.getState()?.[key] as Value | undefined,
  };
}
