/**
 * What `import 'vscode'` gives in the `page` project: documents with an undo stack, commands and one tab, which is all
 * that the editors in client/ need. What depends on how VS Code itself behaves is tested in VS Code.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { vi } from 'vitest';
import { CancellationTokenSource, Emitter, type Position as LspPosition } from 'vscode-languageserver/node';
import { TextDocument as Buffer, type TextEdit } from 'vscode-languageserver-textdocument';
import { URI, Utils } from 'vscode-uri';
import { contributes } from '../../package.json';

export const Uri = Object.assign(URI, { joinPath: Utils.joinPath });
export const EventEmitter = Emitter;
export { CancellationTokenSource };
export class CancellationError extends Error {}
export const ViewColumn = { Active: -1 };
export const StatusBarAlignment = { Right: 2 };
export const TextDocumentSaveReason = { Manual: 1, AfterDelay: 2 };

export class TabInputText {}
export class TabInputCustom {}

export class Range {
  constructor(
    readonly start: LspPosition,
    readonly end: LspPosition,
  ) {}
}

export class WorkspaceEdit {
  readonly byUri = new Map<URI, TextEdit[]>();

  replace(uri: URI, range: Range, newText: string): void {
    this.byUri.set(uri, [...(this.byUri.get(uri) ?? []), { range, newText }]);
  }
}

const opened = new Emitter<TextDocument>();
const changed = new Emitter<{ document: TextDocument }>();
const willSave = new Emitter<{ document: TextDocument; reason: number; waitUntil(work: Promise<unknown>): void }>();
const saved = new Emitter<TextDocument>();
const closed = new Emitter<TextDocument>();
const never = new Emitter<never>().event;
const documents = new Map<string, TextDocument>();

/** A text, and the same object again after an undo or redo to it. */
interface Revision {
  text: string;
}

/** Saves as VS Code's text file model does, with the two ways in which that misjudges a change made during a save. */
export class TextDocument {
  isClosed = false;
  /** As extensions are told. */
  isDirty = false;
  /** As the workbench has it. */
  hasDirtyTab = false;
  /** A test may make the disk slow. */
  whileWriting = (): Promise<void> => Promise.resolve();
  private buffer: Buffer;
  private revision: Revision;
  private savedRevision: Revision;
  private saving = Promise.resolve();
  private readonly history: Record<'undo' | 'redo', Revision[]> = { undo: [], redo: [] };

  constructor(readonly uri: URI) {
    this.revision = this.savedRevision = { text: readFileSync(uri.fsPath, 'utf8') };
    this.buffer = Buffer.create(uri.toString(), '', 1, this.revision.text);
  }

  get version(): number {
    return this.buffer.version;
  }

  getText(): string {
    return this.buffer.getText();
  }

  positionAt(offset: number): LspPosition {
    return this.buffer.positionAt(offset);
  }

  async save({ force = false } = {}): Promise<boolean> {
    await (this.saving = this.saving.then(() => (force || this.hasDirtyTab ? this.write() : undefined)));
    return true;
  }

  apply(edits: TextEdit[]): void {
    this.edit({ text: Buffer.applyEdits(this.buffer, edits) });
  }

  reload(): void {
    this.edit((this.savedRevision = { text: readFileSync(this.uri.fsPath, 'utf8') }));
  }

  travel(action: 'undo' | 'redo'): void {
    const revision = this.history[action].pop();
    if (!revision) return;
    this.history[action === 'undo' ? 'redo' : 'undo'].push(this.revision);
    this.show(revision);
  }

  close(): void {
    this.isClosed = true;
    documents.delete(this.uri.toString());
    closed.fire(this);
  }

  private async write(): Promise<void> {
    const awaited: Promise<unknown>[] = [];
    willSave.fire({ document: this, reason: TextDocumentSaveReason.Manual, waitUntil: (work) => awaited.push(work) });
    await Promise.all(awaited);
    const { revision, version } = this;
    await this.whileWriting();
    writeFileSync(this.uri.fsPath, revision.text);
    if (version === this.version) {
      this.savedRevision = revision;
      this.hasDirtyTab = false;
    }
    this.isDirty = false;
    saved.fire(this);
  }

  private edit(revision: Revision): void {
    this.history.undo.push(this.revision);
    this.history.redo = [];
    this.show(revision);
  }

  private show(revision: Revision): void {
    this.revision = revision;
    this.isDirty = this.hasDirtyTab = revision !== this.savedRevision;
    this.buffer = Buffer.create(this.uri.toString(), '', this.version + 1, revision.text);
    changed.fire({ document: this });
  }
}

const SETTINGS: Record<string, unknown> = contributes.configurationDefaults['[jobgraph]'];

export const workspace = {
  get textDocuments(): TextDocument[] {
    return [...documents.values()];
  },
  onDidOpenTextDocument: opened.event,
  onDidChangeTextDocument: changed.event,
  onWillSaveTextDocument: willSave.event,
  onDidSaveTextDocument: saved.event,
  onDidCloseTextDocument: closed.event,
  fs: { isWritableFileSystem: () => true, stat: (uri: URI) => stat(uri.fsPath) },
  getConfiguration: (section: string) => ({
    get: (key: string, fallback?: unknown) => SETTINGS[`${section}.${key}`] ?? fallback,
  }),
  getWorkspaceFolder: () => undefined,
  isTrusted: true,
  workspaceFolders: [] as { uri: URI }[],
  createFileSystemWatcher: () => ({ onDidCreate: never, onDidChange: never, onDidDelete: never, dispose: vi.fn() }),
  save: (uri: URI) => documents.get(uri.toString())?.save({ force: true }),

  async openTextDocument(uri: URI): Promise<TextDocument> {
    const known = documents.get(uri.toString());
    if (known) return known;
    const document = new TextDocument(uri);
    documents.set(uri.toString(), document);
    opened.fire(document);
    return document;
  },

  async applyEdit({ byUri }: WorkspaceEdit): Promise<boolean> {
    for (const [uri, edits] of byUri) (await workspace.openTextDocument(uri)).apply(edits);
    return true;
  },
};

export const customEditors = new Map<string, { resolveCustomTextEditor(document: object, panel: object): void }>();

export const statusItems = new Map<string, { text: string }>();

/** A test answers the dialogs, and reads what was shown, through these mocks. */
export const window = {
  activeTextEditor: undefined,
  visibleTextEditors: [],
  tabGroups: { activeTabGroup: {} },
  onDidChangeWindowState: never,
  createStatusBarItem(id: string) {
    const item = { text: '', show: vi.fn(), hide: vi.fn(), dispose: vi.fn() };
    statusItems.set(id, item);
    return item;
  },
  registerCustomEditorProvider: customEditors.set.bind(customEditors),
  /** The bare page sets it. */
  createWebviewPanel: undefined as ((viewType: string) => object) | undefined,
  showErrorMessage: vi.fn(),
  showOpenDialog: vi.fn(),
  showTextDocument: vi.fn(),
};

const handlers = new Map<string, (...args: never[]) => unknown>();

export const commands = {
  registerCommand: handlers.set.bind(handlers),

  async executeCommand(id: string, ...args: unknown[]): Promise<unknown> {
    const handler = handlers.get(id);
    if (!handler) throw new Error(`A bare page has no command ${id}. Test it in VS Code.`);
    return handler(...(args as never[]));
  },
};
