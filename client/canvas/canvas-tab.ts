import * as vscode from 'vscode';
import {
  documentNotice,
  openPanelNotice,
  type CanvasNotice,
  type DocumentState,
  type HostMessage,
  type PageEdit,
} from '../../core/protocol/canvas';
import { asPlainText } from '../../core/run/wording';
import type { Canvas } from './canvas';
import type { EditQueue } from './edit-queue';

/** Keeps one page in step with its document. */
export class CanvasTab implements Canvas {
  private early: HostMessage[] | undefined = [];
  private settled = 0;
  private published = '';
  private closed = false;

  constructor(
    readonly document: vscode.TextDocument,
    readonly panel: vscode.WebviewPanel,
    readonly queue: EditQueue,
  ) {
    panel.onDidDispose(() => (this.closed = true));
  }

  notify<Params>({ method }: CanvasNotice<Params>, params: Params): void {
    if (this.early) this.early.push({ method, params });
    else this.post({ method, params });
  }

  openPanel(panel: string): void {
    this.notify(openPanelNotice, { panel });
  }

  flush(): Promise<void> {
    return this.queue.flush();
  }

  async travel(action: 'undo' | 'redo'): Promise<void> {
    await this.flush();
    if (this.panel.active) await vscode.commands.executeCommand(action);
  }

  post(message: HostMessage): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }

  /** A page that loads again, as when its tab moves to another window, counts its edits afresh. */
  async pageLoaded(): Promise<void> {
    await this.flush();
    const early = this.early ?? [];
    this.early = undefined;
    this.settled = 0;
    this.published = '';
    this.publish();
    for (const message of early) this.post(message);
  }

  edit(edit: PageEdit): Promise<void> {
    return new Promise((resolve, reject) => {
      const settle = (error?: Error): void => {
        this.settled = edit.serial;
        if (!error) resolve();
        else if (this.closed)
          void vscode.window.showErrorMessage(asPlainText(`The last change was not made. ${error.message}`));
        else reject(error);
      };
      this.queue.add({ ...edit, settle });
    });
  }

  publish(): void {
    const { uri, version } = this.document;
    const stamp = `${version}/${this.settled}`;
    if (this.early || this.queue.applying || stamp === this.published) return;
    this.published = stamp;
    const state: DocumentState = {
      uri: uri.toString(),
      text: this.document.getText(),
      version,
      settled: this.settled,
      writable: vscode.workspace.fs.isWritableFileSystem(uri.scheme) !== false,
    };
    this.notify(documentNotice, state);
  }
}
