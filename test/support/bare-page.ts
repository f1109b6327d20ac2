import { mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { vi } from 'vitest';
import type { ExtensionContext } from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { FileChangeType, type ProtocolConnection } from 'vscode-languageserver/node';
import type { Canvases } from '../../client/canvas/canvas';
import { registerCanvas } from '../../client/canvas/register';
import { pipelineEditor } from '../../client/pipeline/editor';
import { registerComparing } from '../../client/views/compare-commands';
import type { CompareServices } from '../../client/views/compare-view';
import { registerLineage } from '../../client/views/lineage-view';
import { contributes } from '../../package.json';
import { sharedBrowser } from './editor-server';
import { startClient } from './lsp-client';
import { commands, customEditors, Uri, window, workspace, type TextDocument } from './page-vscode';
import { buildWebview, Panel, serveWebview, type PageEvent } from './page-webview';
import { scratchFolder, type Files } from './scratch';
import { VIEWPORT, Workbench } from './workbench';

interface Tab {
  /** A view has none. */
  document?: TextDocument;
  viewType: string;
  panel: Panel;
}

/** The webview alone in Chromium, served by the extension's own editors and a real language server. */
export class BarePage extends Workbench {
  /** The extension's editors. Nothing serves the Run, Preview and Assistant panels, so a test may, through these. */
  readonly jobs: Canvases;
  readonly pipelines: Canvases;

  /** Goes to the server. Until the next reset, a test may answer in its place what would start Spark. */
  readonly askSpark = vi.fn((method: string, params: object): Promise<unknown> =>
    this.server.sendRequest(method, params),
  );

  protected readonly isThemed = false;
  private folder = '';
  private tab: Tab | undefined;
  private held: PageEvent[] | undefined;
  private loading: Promise<void> | undefined;
  private load!: (panel: Panel) => Promise<void>;

  private constructor(
    page: Page,
    extension: string,
    private readonly root: string,
    private readonly server: ProtocolConnection,
  ) {
    super(page);
    // Before the editors, so that the server hears of a change before it is asked about it.
    syncDocuments(server);
    const context = { subscriptions: [], extensionUri: Uri.file(extension) } as unknown as ExtensionContext;
    const client = server as unknown as BaseLanguageClient;
    const pipelines = pipelineEditor(context, client);
    this.pipelines = pipelines;
    this.jobs = registerCanvas(context, client, [pipelines]);
    const start: CompareServices['spark']['start'] = (method, _, params) => this.askSpark(method, params) as never;
    const prepare: CompareServices['launcher']['prepare'] = async ({ uri }) => ({
      request: { uri: uri.toString(), cluster: 'local', paramTexts: {} },
      shownParams: {},
    });
    registerComparing(context, { spark: { start }, launcher: { prepare }, canvases: this.jobs });
    registerLineage(context, { client, jobs: this.jobs, pipelines });
    window.createWebviewPanel = (viewType) => this.showView(viewType);
    commands.registerCommand('vscode.openWith', (uri: TextDocument['uri'], viewType: string) =>
      this.show(uri, viewType),
    );
    for (const action of ['undo', 'redo'] as const) {
      commands.registerCommand(action, () => this.tab?.document?.travel(action));
    }
  }

  static async launch(): Promise<BarePage> {
    const root = scratchFolder();
    const [browser, extension, { connection }] = await Promise.all([
      sharedBrowser(),
      buildWebview(),
      startClient(root, { capabilities: {}, initializationOptions: { ownClient: true } }),
    ]);
    const page = await browser.newPage({ viewport: VIEWPORT, permissions: ['clipboard-read', 'clipboard-write'] });
    const bare = new BarePage(page, extension, root, connection);
    bare.load = await serveWebview(page, extension, (event) => bare.held?.push(event) ?? bare.deliver(event));
    return bare;
  }

  get workspace(): string {
    return this.folder;
  }

  get webview(): Page {
    return this.page;
  }

  /** It takes the place of the file that was open. */
  open(name: string): Promise<void> {
    return this.command('jobgraph.openCanvas', Uri.file(this.path(name)));
  }

  async text(name: string): Promise<string | undefined> {
    return this.documentOf(name)?.getText();
  }

  async command(id: string, ...args: unknown[]): Promise<void> {
    await commands.executeCommand(id, ...args);
    await this.loading;
  }

  override async write(files: Files): Promise<void> {
    await super.write(files);
    const names = Object.keys(files);
    for (const name of names) this.documentOf(name)?.reload();
    const changes = names.map((name) => ({ uri: this.uri(name), type: FileChangeType.Changed }));
    await this.server.sendNotification('workspace/didChangeWatchedFiles', { changes });
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The host hears of all this at once, so that no stall of the browser can pass for a pause in the typing. */
  async withoutPause(action: () => Promise<void>): Promise<void> {
    const held: PageEvent[] = (this.held = []);
    await action();
    this.held = undefined;
    for (const event of held) this.deliver(event);
  }

  /** A new, empty workspace, and no open file. */
  async reset(): Promise<void> {
    await this.closeTab();
    for (const document of workspace.textDocuments) document.close();
    await this.page.setViewportSize(VIEWPORT);
    if (this.folder) {
      // The server's index would keep its jobs.
      rmSync(this.folder, { recursive: true });
      const changes = [{ uri: this.uri('.'), type: FileChangeType.Deleted }];
      await this.server.sendNotification('workspace/didChangeWatchedFiles', { changes });
    }
    this.folder = mkdtempSync(path.join(this.root, 'workspace-'));
    workspace.workspaceFolders = [{ uri: Uri.file(this.folder) }];
    this.held = undefined;
    this.consoleErrors.length = 0;
    vi.resetAllMocks();
  }

  private documentOf(name: string): TextDocument | undefined {
    return workspace.textDocuments.find(({ uri }) => uri.fsPath === this.path(name));
  }

  private async show(uri: TextDocument['uri'], viewType: string): Promise<void> {
    const document = await workspace.openTextDocument(uri);
    if (document === this.tab?.document) return;
    await this.closeTab();
    const panel = new Panel(this.page);
    this.tab = { document, viewType, panel };
    customEditors.get(viewType)?.resolveCustomTextEditor(document, panel);
    await this.load(panel);
  }

  /** Its owner sets the panel's HTML before the page loads. */
  private showView(viewType: string): Panel {
    const panel = new Panel(this.page);
    this.loading = this.closeTab().then(() => {
      this.tab = { viewType, panel };
      return this.load(panel);
    });
    return panel;
  }

  private async closeTab(): Promise<void> {
    if (!this.tab) return;
    const { document, panel } = this.tab;
    if (document) await Promise.all([this.jobs.flush(document.uri), this.pipelines.flush(document.uri)]);
    await panel.dispose();
    // What the page still says must not reach the next tab.
    await this.page.goto('about:blank');
    this.tab = undefined;
  }

  private deliver(event: PageEvent): void {
    if (!this.tab) return;
    if ('message' in event) return this.tab.panel.received.fire(event.message);
    const command = commandOf(event.chord, this.tab.viewType);
    if (command) void this.command(command);
  }
}

/** The default keybindings. Of a `when` clause, only the editor that it names can differ here. */
function commandOf(chord: string, viewType: string): string | undefined {
  const applies = (when: string): boolean => (/activeCustomEditorId == (\S+)/.exec(when)?.[1] ?? viewType) === viewType;
  return contributes.keybindings.find(({ key, when }) => key === chord && applies(when))?.command;
}

function syncDocuments(server: ProtocolConnection): void {
  const tell = (method: string, params: object): void => void server.sendNotification(`textDocument/${method}`, params);
  const idOf = ({ uri, version }: TextDocument) => ({ uri: uri.toString(), version });
  workspace.onDidOpenTextDocument((document) =>
    tell('didOpen', { textDocument: { ...idOf(document), languageId: 'jobgraph', text: document.getText() } }),
  );
  workspace.onDidChangeTextDocument(({ document }) =>
    tell('didChange', { textDocument: idOf(document), contentChanges: [{ text: document.getText() }] }),
  );
  workspace.onDidCloseTextDocument((document) => tell('didClose', { textDocument: idOf(document) }));
}
