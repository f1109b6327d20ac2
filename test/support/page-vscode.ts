/**
 * What `import 'vscode'` gives in the `page` project: documents with an undo stack, commands and one tab, which is all
 * that the editors in client/ need. What depends on how VS Code itself behaves is tested in VS Code.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { vi } from 'vitest';
import { Emitter, type Position as LspPosition } from 'vscode-languageserver/node';
import { TextDocument as Buffer, type TextEdit } from 'vscode-languageserver-textdocument';
import { URI, Utils } from 'vscode-uri';
import { contributes } from '../../package.json';

export const Uri = Object.assign(URI, { joinPath: Utils.joinPath });
export const EventEmitter = Emitter;
export const StatusBarAlignment = { Right: 2 };
export const TextDocumentSaveReason = { Manual: 1, AfterDelay: 2 };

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

export class TextDocument {
  isClosed = false;
  private buffer: Buffer;
  private savedText: string;
  private readonly history: Record<'undo' | 'redo', string[]> = { undo: [], redo: [] };

  constructor(readonly uri: URI) {
    this.savedText = readFileSync(uri.fsPath, 'utf8');
    this.buffer = Buffer.create(uri.toString(), '', 1, this.savedText);
  }

  get version(): number {
    return this.buffer.version;
  }

  get isDirty(): boolean {
    return this.getText() !== this.savedText;
  }

  getText(): string {
    return this.buffer.getText();
  }

  positionAt(offset: number): LspPosition {
    return this.buffer.positionAt(offset);
  }

  async save(): Promise<boolean> {
    const awaited: Promise<unknown>[] = [];
    willSave.fire({ document: this, reason: TextDocumentSaveReason.Manual, waitUntil: (work) => awaited.push(work) });
    await Promise.all(awaited);
    writeFileSync(this.uri.fsPath, (this.savedText = this.getText()));
    saved.fire(this);
    return true;
  }

  apply(edits: TextEdit[]): void {
    this.edit(Buffer.applyEdits(this.buffer, edits));
  }

  reload(): void {
    this.edit((this.savedText = readFileSync(this.uri.fsPath, 'utf8')));
  }

  travel(action: 'undo' | 'redo'): void {
    const text = this.history[action].pop();
    if (text === undefined) return;
    this.history[action === 'undo' ? 'redo' : 'undo'].push(this.getText());
    this.show(text);
  }

  close(): void {
    this.isClosed = true;
    documents.delete(this.uri.toString());
    closed.fire(this);
  }

  private edit(text: string): void {
    this.history.undo.push(this.getText());
    this.history.redo = [];
    this.show(text);
  }

  private show(text: string): void {
    this.buffer = Buffer.create(this.uri.toString(), '', this.version + 1, text);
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

/** A test answers the dialogs, and reads what was shown, through these mocks. */
export const window = {
  activeTextEditor: undefined,
  visibleTextEditors: [],
  onDidChangeWindowState: never,
  createStatusBarItem: () => ({ show: vi.fn(), hide: vi.fn() }),
  registerCustomEditorProvider: customEditors.set.bind(customEditors),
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
