import * as vscode from 'vscode';
import type { CanvasNotice, HostMessage } from '../../core/protocol/canvas';
import { outdatedNotice } from '../../core/protocol/views';
import { loadPage } from '../canvas/page';
import { PageRequests } from '../canvas/page-requests';

/** A tab whose page shows something that is no document. The page asks for it, and is told when to ask again. */
export class ViewPanel {
  readonly requests = new PageRequests<ViewPanel>();
  /** They end with the tab. */
  readonly subscriptions: vscode.Disposable[] = [];
  readonly panel: vscode.WebviewPanel;
  private refreshing: NodeJS.Timeout | undefined;
  private closed = false;

  /** All that happens within `delay` milliseconds makes one refresh. */
  constructor(
    extension: vscode.Uri,
    viewType: string,
    title: string,
    private readonly delay: number,
  ) {
    this.panel = vscode.window.createWebviewPanel(viewType, title, vscode.ViewColumn.Active, {
      retainContextWhenHidden: true,
    });
    this.panel.iconPath = vscode.Uri.joinPath(extension, 'media', 'icon.png');
    this.panel.webview.onDidReceiveMessage((message: unknown) => this.requests.receive(message, this));
    this.panel.onDidChangeViewState(() => this.refresh());
    this.panel.onDidDispose(() => {
      this.closed = true;
      for (const subscription of this.subscriptions) subscription.dispose();
    });
    loadPage(this.panel.webview, extension, viewType);
  }

  post(message: HostMessage): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }

  notify<Params>({ method }: CanvasNotice<Params>, params: Params): void {
    this.post({ method, params });
  }

  /** A hidden page catches up when it shows again. */
  refresh(): void {
    this.refreshing ??= setTimeout(() => {
      this.refreshing = undefined;
      if (!this.closed && this.panel.visible) this.notify(outdatedNotice, {});
    }, this.delay);
  }

  watch(pattern: vscode.GlobPattern, onChange: () => void): void {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(onChange);
    this.subscriptions.push(watcher);
  }
}
