import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import {
  editRequest,
  historyRequest,
  openAsTextRequest,
  readyRequest,
  type CanvasRequest,
} from '../../core/protocol/canvas';
import { AutoSave, autoSaveOf } from './auto-save';
import type { Canvas, Canvases } from './canvas';
import { CanvasTab } from './canvas-tab';
import { EditQueue, type EditsFor } from './edit-queue';
import { loadPage } from './page';
import { PageRequests } from './page-requests';
import { SaveStatus } from './save-status';

export interface EditorKind {
  viewType: string;
  /** How the names of its files end. */
  suffix: string;
  editsFor: EditsFor;
}

/** A custom text editor whose page edits by intents. It knows nothing of what the file describes. */
export class CanvasEditor implements Canvases, vscode.CustomTextEditorProvider {
  private readonly tabs = new Set<CanvasTab>();
  private readonly answers = new PageRequests<CanvasTab>();
  private readonly loaded = new vscode.EventEmitter<Canvas>();
  private readonly autoSave = new AutoSave((document) => this.showing(document.uri)[0]?.queue.idle === true);
  private readonly status: SaveStatus;

  readonly onDidLoad = this.loaded.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly client: BaseLanguageClient,
    readonly kind: EditorKind,
  ) {
    this.status = new SaveStatus(kind.viewType);
    context.subscriptions.push(
      this.status,
      this.loaded,
      vscode.window.registerCustomEditorProvider(kind.viewType, this, {
        supportsMultipleEditorsPerDocument: true,
        webviewOptions: { retainContextWhenHidden: true },
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.refresh(document)),
      vscode.workspace.onDidSaveTextDocument((document) => {
        this.autoSave.didWrite(document);
        this.refresh(document);
      }),
      vscode.window.onDidChangeWindowState(({ focused }) => focused || this.active?.flush()),
      vscode.workspace.onWillSaveTextDocument((event) => {
        const { document, reason } = event;
        // An automatic save must not cut the word that is being typed into two undo steps.
        const flushed = reason === vscode.TextDocumentSaveReason.AfterDelay ? undefined : this.flush(document.uri);
        event.waitUntil(Promise.resolve(flushed).then(() => this.autoSave.willWrite(document)));
      }),
    );
    this.handle(editRequest, (edit, tab) => tab.edit(edit));
    this.handle(historyRequest, ({ action }, tab) => tab.travel(action));
    this.handle(openAsTextRequest, ({ offset }, { document }) => this.openAsText(document.uri, offset));
    this.handle(readyRequest, async (_, tab) => {
      await tab.pageLoaded();
      this.loaded.fire(tab);
    });
  }

  get active(): CanvasTab | undefined {
    return [...this.tabs].find(({ panel }) => panel.active);
  }

  showing(uri: vscode.Uri | string): CanvasTab[] {
    const wanted = (typeof uri === 'string' ? vscode.Uri.parse(uri) : uri).toString();
    return [...this.tabs].filter(({ document }) => document.uri.toString() === wanted);
  }

  async open(uri: vscode.Uri): Promise<Canvas> {
    const tabs = this.showing(uri);
    const shown = tabs.find(({ panel }) => panel.active) ?? tabs.find(({ panel }) => panel.visible) ?? tabs[0];
    await vscode.commands.executeCommand('vscode.openWith', uri, this.kind.viewType, shown?.panel.viewColumn);
    const opened = shown ?? this.showing(uri)[0];
    if (opened) return opened;
    return new Promise((resolve) => {
      const waiting = this.onDidLoad((canvas) => {
        if (canvas.document.uri.toString() !== uri.toString()) return;
        waiting.dispose();
        resolve(canvas);
      });
    });
  }

  async openAsText(uri: vscode.Uri, offset?: number, viewColumn?: vscode.ViewColumn): Promise<void> {
    await this.flush(uri);
    const document = await vscode.workspace.openTextDocument(uri);
    const place = offset === undefined ? undefined : document.positionAt(offset);
    const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    await vscode.window.showTextDocument(document, {
      viewColumn: visible?.viewColumn ?? viewColumn,
      preview: false,
      selection: place && new vscode.Range(place, place),
    });
  }

  async flush(uri: vscode.Uri | string): Promise<void> {
    await this.showing(uri)[0]?.flush();
  }

  handle<Params, Result>(
    request: CanvasRequest<Params, Result>,
    answer: (params: Params, canvas: CanvasTab) => Result | PromiseLike<Result>,
  ): void {
    this.answers.handle(request, answer);
  }

  forward<Params extends object>(request: CanvasRequest<Params, unknown>, { flush = false } = {}): void {
    this.handle(request, async (params, canvas) => {
      if (flush) await canvas.flush();
      return this.client.sendRequest(request.method, { ...params, uri: canvas.document.uri.toString() });
    });
  }

  resolveCustomTextEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel): void {
    const queue =
      this.showing(document.uri)[0]?.queue ?? new EditQueue(document, this.kind.editsFor, () => this.refresh(document));
    const tab = new CanvasTab(document, panel, queue);
    this.tabs.add(tab);
    panel.webview.onDidReceiveMessage((message: unknown) => this.answers.receive(message, tab));
    panel.onDidChangeViewState(() => {
      if (!panel.active) void tab.flush();
      this.showStatus();
    });
    panel.onDidDispose(() => this.close(tab));
    loadPage(panel.webview, this.context.extensionUri, this.kind.viewType);
    this.showStatus();
  }

  /** Without autosave the last keystrokes leave the file dirty, so VS Code opens it again and nothing is lost. */
  private async close(tab: CanvasTab): Promise<void> {
    this.tabs.delete(tab);
    this.showStatus();
    if (tab.queue.idle) return;
    await tab.flush();
    const document = await vscode.workspace.openTextDocument(tab.document.uri);
    if (autoSaveOf(document) !== 'off') await document.save();
  }

  private refresh(document: vscode.TextDocument): void {
    const tabs = this.showing(document.uri);
    for (const tab of tabs) tab.publish();
    if (tabs.length > 0) this.autoSave.schedule(document);
    this.showStatus();
  }

  private showStatus(): void {
    const tab = this.active;
    if (tab) this.status.show(tab.queue.idle && this.autoSave.isOnDisk(tab.document));
    else this.status.hide();
  }
}
