import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  LSPErrorCodes,
  ResponseError,
  TextDocuments,
  type CancellationToken,
  type Connection,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { NO_FILES, type JobFiles } from '../../core/model/files';
import type { DocumentService } from '../../core/service/document-service';
import { ignoreInProject } from '../../runner/config/project-lint';
import { diskFiles } from '../../runner/system/disk-files';
import { readDocumentText } from '../../runner/system/read-text';
import { Backlog } from './backlog';
import type { DocumentKind, DocumentSource } from './document-kind';
import type { WorkspaceIndex } from './workspace-index';

const LONGEST_DELAY_MS = 300;
/** A file that is being written gives several events. */
const UNOPENED_DELAY_MS = 200;
/** About 300 nodes. A longer text takes longer to lint than a key takes to type, so its requests could pile up. */
const LONG_TEXT = 50_000;
const SHORTEST_LULL_MS = 10;

/** One version of a document, linted. */
export interface Snapshot {
  /** Its version is -1 where it was read from the disk. */
  text: TextDocument;
  service: DocumentService;
  source: DocumentSource;
}

interface Entry {
  /** Its path, if it is on this disk. */
  file: string | undefined;
  /** Kept only while the document is open and nothing has changed. */
  snapshot?: Promise<Snapshot>;
  /** Counts changes, so that a lint pass can tell that it was overtaken. */
  changes: number;
  /** The absolute paths that its last lint pass asked for. */
  reads: Set<string>;
  lastLintMs: number;
  timer?: NodeJS.Timeout;
}

/** Clients differ in what they percent-encode, and in the case of a drive letter. */
export const keyOf = (uri: string): string => URI.parse(uri).toString();

export function pathOf(uri: string): string | undefined {
  const { scheme, fsPath } = URI.parse(uri);
  return scheme === 'file' ? fsPath : undefined;
}

/** An old revision from git has the path of the file that it is a revision of. */
export function folderOf(uri: string): string | undefined {
  const { scheme, fsPath } = URI.parse(uri);
  return scheme === 'file' || scheme === 'git' ? path.dirname(fsPath) : undefined;
}

/** Keeps every known document linted and indexed: the open ones as the editor has them, the others as the disk does. */
export class Workspace {
  private readonly open = new Map<string, TextDocument>();
  private readonly entries = new Map<string, Entry>();
  /** The documents whose last change the index has not seen. */
  private readonly unindexed = new Set<string>();
  /** Those to lint in the backlog: first for a change of their own, and then for one in another file. */
  private readonly changed = new Set<string>();
  private readonly affected = new Set<string>();
  private readonly backlog: Backlog;
  /** With the search for the first folders, which the client has yet to name. */
  private searches = 1;
  private readonly waiting: (() => void)[] = [];
  /** Whether a file that is not open is linted too. */
  covers: (file: string) => boolean = () => false;

  /** The first of `kinds` takes any document that no other does. */
  constructor(
    private readonly connection: Connection,
    readonly kinds: readonly [DocumentKind, ...DocumentKind[]],
    readonly index: WorkspaceIndex,
    private readonly onLinted: (uri: string, snapshot: Snapshot | undefined) => void,
  ) {
    this.backlog = new Backlog(
      [() => this.refreshFirst(this.changed), () => this.settleIndex(), () => this.refreshFirst(this.affected)],
      (error) => this.logUnlessGone('the workspace', error),
    );
    const documents = new TextDocuments(TextDocument);
    documents.onDidChangeContent(({ document }) => {
      this.open.set(keyOf(document.uri), document);
      this.backlog.pause();
      this.invalidate(document.uri);
    });
    documents.onDidClose(({ document }) => {
      this.open.delete(keyOf(document.uri));
      this.invalidate(document.uri);
    });
    documents.listen(connection);
  }

  /** The document as it is now. A long one is linted only in a lull, so that edits which have queued up share a pass. */
  async snapshot(uri: string): Promise<Snapshot> {
    const key = keyOf(uri);
    while (this.needsLull(key) && !(await this.lull(key)));
    return this.current(key);
  }

  /** For a request about one version of a document, which is dropped once nobody can use its answer. */
  async snapshotFor(uri: string, token: CancellationToken): Promise<Snapshot> {
    const key = keyOf(uri);
    if (this.needsLull(key) && !(await this.lull(key)))
      throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed.');
    const snapshot = token.isCancellationRequested ? undefined : await this.current(key);
    if (snapshot && !token.isCancellationRequested) return snapshot;
    throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
  }

  /** Resolves when the index has seen every change so far. */
  indexed(): Promise<void> {
    this.backlog.wake();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  async sourceOf(uri: string, onRead: (file: string) => void = () => undefined): Promise<DocumentSource> {
    const folder = folderOf(uri);
    const text = this.open.get(keyOf(uri))?.getText() ?? (await readDocumentText(URI.parse(uri).fsPath));
    return { uri: keyOf(uri), text, folder, files: folder ? watchedFiles(folder, onRead) : NO_FILES };
  }

  /** Has the document linted again soon. A slow one waits longer, so that typing in it is not held up. */
  invalidate(uri: string): void {
    const key = keyOf(uri);
    this.unindexed.add(key);
    this.schedule(key);
  }

  /** Has these files linted. The index waits for them, since a table's columns are those of all its writers. */
  async add(search: Promise<string[]>): Promise<void> {
    this.searches++;
    try {
      for (const file of await search) this.enqueue(URI.file(file).toString());
    } finally {
      this.searched();
    }
  }

  searched(): void {
    this.searches--;
    this.backlog.wake();
  }

  /** A file or folder was made, changed or removed. */
  fileChanged(file: string): void {
    const parent = path.dirname(file);
    const inside = path.join(file, path.sep);
    for (const [key, entry] of this.entries) {
      const isItself = !this.open.has(key) && (entry.file === file || entry.file?.startsWith(inside));
      if (
        isItself ||
        entry.reads.has(file) ||
        entry.reads.has(parent) ||
        [...entry.reads].some((read) => read.startsWith(inside))
      )
        this.invalidate(key);
    }
  }

  /** Turns a diagnostic off in the document's `jobgraph.json`. */
  async ignoreInProject(uri: string, code: string): Promise<void> {
    const folder = folderOf(uri);
    if (folder !== undefined) this.fileChanged(await ignoreInProject(folder, code));
  }

  private schedule(key: string): void {
    const entry = this.entryOf(key);
    entry.snapshot = undefined;
    entry.changes++;
    clearTimeout(entry.timer);
    entry.timer = this.open.has(key)
      ? setTimeout(() => void this.refresh(key), Math.min(entry.lastLintMs, LONGEST_DELAY_MS))
      : setTimeout(() => this.enqueue(key), UNOPENED_DELAY_MS);
  }

  private enqueue(key: string): void {
    this.unindexed.add(key);
    this.changed.add(key);
    this.backlog.wake();
  }

  private refreshFirst(queue: Set<string>): Promise<void> | false {
    const [key] = queue;
    if (key === undefined) return false;
    this.changed.delete(key);
    this.affected.delete(key);
    return this.refresh(key);
  }

  private settleIndex(): boolean {
    if (this.searches > 0) return false;
    const files = this.index.advance();
    for (const key of (files ?? []).map((file) => URI.file(file).toString())) {
      if (this.open.has(key)) this.schedule(key);
      else this.affected.add(key);
    }
    if (!files && this.unindexed.size === 0) for (const resolve of this.waiting.splice(0)) resolve();
    return files !== undefined;
  }

  /** Lints a document now, and reports the result unless it changed meanwhile. */
  private async refresh(key: string): Promise<void> {
    const entry = this.entryOf(key);
    const { changes, file } = entry;
    const isShown = this.open.has(key) || (file !== undefined && this.covers(file));
    const snapshot =
      isShown || (file !== undefined && this.index.isStep(file))
        ? await this.current(key).catch((error: unknown) => this.logUnlessGone(key, error))
        : undefined;
    if (entry.changes !== changes) return;
    if (!this.open.has(key)) this.kindOf(key).forget?.(key);
    if (!snapshot && !this.open.has(key)) this.entries.delete(key);
    this.onLinted(snapshot?.text.uri ?? key, isShown ? snapshot : undefined);
    if (this.unindexed.delete(key) && file !== undefined) {
      // A pipeline's jobs may lie outside the editor's folders.
      const jobs = this.index.note(file, snapshot?.service.model).map((job) => URI.file(job).toString());
      for (const job of jobs) if (!this.entries.has(job)) this.enqueue(job);
    }
    this.backlog.wake();
  }

  private current(key: string): Promise<Snapshot> {
    const entry = this.entryOf(key);
    return this.open.has(key)
      ? (entry.snapshot ??= this.backlog.givingWayTo(this.lint(key, entry)))
      : this.lint(key, entry);
  }

  private needsLull(key: string): boolean {
    return (this.open.get(key)?.getText().length ?? 0) > LONG_TEXT && !this.entries.get(key)?.snapshot;
  }

  /** Waits a moment, and says whether the text stayed as it was. */
  private async lull(key: string): Promise<boolean> {
    const version = this.open.get(key)?.version;
    await sleep(Math.min(SHORTEST_LULL_MS + this.entryOf(key).lastLintMs / 4, LONGEST_DELAY_MS / 2));
    return this.open.get(key)?.version === version;
  }

  private async lint(key: string, entry: Entry): Promise<Snapshot> {
    const started = performance.now();
    const { uri = key, version = -1 } = this.open.get(key) ?? {};
    const reads = new Set<string>();
    const source = await this.sourceOf(key, (file) => reads.add(file));
    const service = await this.kindOf(key).lint(source);
    entry.reads = reads;
    entry.lastLintMs = source.text.length > LONG_TEXT ? performance.now() - started : 0;
    // A copy, since the editor's document changes in place.
    return { text: TextDocument.create(uri, 'jobgraph', version, source.text), service, source };
  }

  private logUnlessGone(key: string, error: unknown): undefined {
    const isGone = error instanceof Error && 'code' in error && error.code === 'ENOENT';
    if (!isGone)
      this.connection.console.error(`Could not check ${key}: ${error instanceof Error ? error.stack : String(error)}`);
    return undefined;
  }

  private kindOf(key: string): DocumentKind {
    const byName = this.kinds.find(({ suffix }) => URI.parse(key).path.toLowerCase().endsWith(suffix));
    return (
      byName ?? this.kinds.find(({ languageId }) => languageId === this.open.get(key)?.languageId) ?? this.kinds[0]
    );
  }

  private entryOf(key: string): Entry {
    const entry = this.entries.get(key) ?? { file: pathOf(key), changes: 0, reads: new Set(), lastLintMs: 0 };
    this.entries.set(key, entry);
    return entry;
  }
}

export const isWithin = (file: string, folder: string): boolean =>
  file === folder || file.startsWith(path.join(folder, path.sep));

function watchedFiles(folder: string, onRead: (file: string) => void): JobFiles {
  const disk = diskFiles(folder);
  const noted = (name: string): string => {
    onRead(path.resolve(folder, name));
    return name;
  };
  return {
    stat: (name) => disk.stat(noted(name)),
    list: (name) => disk.list(noted(name)),
    read: (name, start, end) => disk.read(noted(name), start, end),
  };
}
