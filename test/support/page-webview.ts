/** A browser page in the place of VS Code's webview. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { Emitter } from 'vscode-languageserver/node';
import type { URI } from 'vscode-uri';
import { forBrowser } from '../../scripts/bundling';
import { plainTheme } from '../../scripts/plain-theme';
import { scratchFolder } from './scratch';

/** The browser's requests are answered before they leave it. Only a loopback address may use the clipboard. */
const ORIGIN = 'http://127.0.0.1';

/** What reaches VS Code from a webview: its messages, and the keys that it did not keep to itself. */
export type PageEvent = { message: unknown } | { chord: string };

/** The part of `vscode.WebviewPanel` that the editors use. */
export class Panel {
  readonly received = new Emitter<unknown>();
  private readonly disposed = new Emitter<void>();
  private posting = Promise.resolve();

  active = true;
  readonly visible = true;
  readonly onDidDispose = this.disposed.event;
  readonly onDidChangeViewState = new Emitter<void>().event;
  readonly webview = {
    html: '',
    cspSource: ORIGIN,
    asWebviewUri: (file: URI) => `${ORIGIN}/${path.basename(file.path)}`,
    onDidReceiveMessage: this.received.event,
    postMessage: (message: unknown) => void (this.posting = this.posting.then(() => this.post(message))),
  };

  constructor(private readonly page: Page) {}

  reveal(): void {}

  async dispose(): Promise<void> {
    this.active = false;
    this.disposed.fire();
    await this.posting;
  }

  /** As in VS Code, a message travels as JSON. */
  private async post(message: unknown): Promise<void> {
    if (!this.active) return;
    await this.page.evaluate((json) => window.postMessage(JSON.parse(json), '*'), JSON.stringify(message));
  }
}

/** Builds the webview from the source as it is now, and gives the folder that holds its `dist`. */
export async function buildWebview(): Promise<string> {
  const extension = scratchFolder();
  await build({ ...forBrowser, entryPoints: { webview: 'webview/main.tsx' }, outdir: path.join(extension, 'dist') });
  return extension;
}

/** Returns the function that loads a panel's HTML into the page. */
export async function serveWebview(
  page: Page,
  extension: string,
  onEvent: (event: PageEvent) => void,
): Promise<(panel: Panel) => Promise<void>> {
  let html = '';
  await page.route(`${ORIGIN}/*`, async (route) => {
    const { pathname } = new URL(route.request().url());
    const file = path.join(extension, 'dist', pathname);
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: html });
    if (!pathname.endsWith('.css')) return route.fulfill({ path: file });
    const style = await readFile(file, 'utf8');
    return route.fulfill({ contentType: 'text/css', body: plainTheme(style) + style });
  });
  await page.exposeFunction('tellHost', (json: string) => onEvent(JSON.parse(json)));
  await page.addInitScript(provideWebviewApi);
  return async (panel) => {
    html = panel.webview.html;
    await page.goto(ORIGIN);
  };
}

/** Runs in the page. */
function provideWebviewApi(): void {
  const tell = (event: PageEvent): void =>
    (window as unknown as { tellHost(json: string): void }).tellHost(JSON.stringify(event));
  let state: unknown;
  const api = {
    postMessage: (message: unknown) => tell({ message }),
    getState: () => state,
    setState: (next: unknown) => (state = next),
  };
  Object.assign(window, { acquireVsCodeApi: () => api });
  window.addEventListener('keydown', (event) => {
    const { ctrlKey, metaKey, shiftKey, altKey, key } = event;
    const held = [(ctrlKey || metaKey) && 'ctrl', shiftKey && 'shift', altKey && 'alt'].filter(Boolean);
    // A webview leaves undo, redo and save to VS Code.
    if (held[0] === 'ctrl' && /^[zys]$/i.test(key)) event.preventDefault();
    tell({ chord: [...held, key.toLowerCase()].join('+') });
  });
}
