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
import type { SourceCache } from '../../core/analysis/sources/source-columns';
import { NO_FILES } from '../../core/model/files';
import type { ProjectFile } from '../../core/project/units';
import type { DocumentService } from '../../core/service/document-service';
import { ignoreInProject } from '../../runner/config/project-lint';
import { loadWithLearned } from '../../runner/project/index-project';
import { readDocumentText } from '../../runner/system/read-text';
import { Backlog } from './backlog';
import type { DocumentKind, DocumentSource } from './document-kind';
import { watchedFiles, type OnRead } from './watched-files';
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
  /** The absolute paths that were last asked for on its behalf. */
  reads: Set<string>;
  sourceCache?: SourceCache;
  lastLintMs: number;
  timer?: NodeJS.Timeout;
}

/** Clients differ in what they percent-encode, and in the case of a drive letter. */
export const keyOf = (uri: string): string => URI.parse(uri).toString();

export const uriOf = (file: string): string => URI.file(file).toString();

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
  /** The backlog's queues. */
  private readonly unindexed = new Set<string>();
  private readonly unlinted = new Set<string>();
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
      [
        () => takeFirst(this.unindexed, (key) => this.reindex(key)),
        () => this.settleIndex(),
        () => takeFirst(this.unlinted, (key) => this.refresh(key)),
      ],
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
      this.entryOf(keyOf(document.uri)).sourceCache = undefined;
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

  /** `onRead` is told of each file that is asked for, and may delay the answer. */
  async sourceOf(uri: string, onRead: OnRead = () => undefined): Promise<DocumentSource> {
    const key = keyOf(uri);
    const folder = folderOf(uri);
    const text = this.open.get(key)?.getText() ?? (await readDocumentText(URI.parse(uri).fsPath));
    const sourceCache = this.open.has(key) ? (this.entryOf(key).sourceCache ??= new Map()) : undefined;
    return { uri: key, text, folder, sourceCache, files: folder ? watchedFiles(folder, onRead) : NO_FILES };
  }

  /** Has the document linted again soon. A slow one waits longer, so that typing in it is not held up. */
  invalidate(uri: string): void {
    const key = keyOf(uri);
    this.unindexed.add(key);
    this.schedule(key);
    this.backlog.wake();
  }

  /** Has these files linted. The index waits for them, since a table's columns are those of all its writers. */
  async add(search: Promise<string[]>): Promise<void> {
    this.searches++;
    try {
      for (const file of await search) for (const queue of [this.unindexed, this.unlinted]) queue.add(uriOf(file));
    } finally {
      this.searched();
    }
  }

  searched(): void {
    this.searches--;
    this.backlog.wake();
  }

  /** A file or folder was changed, or else made or removed, which changes the folder above it too. */
  fileChanged(file: string, isListed = true): void {
    const parent = isListed ? path.dirname(file) : file;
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
      : setTimeout(() => this.lintLater(key), UNOPENED_DELAY_MS);
  }

  private lintLater(key: string): void {
    this.unlinted.add(key);
    this.backlog.wake();
  }

  private async reindex(key: string): Promise<void> {
    const entry = this.entryOf(key);
    const { file } = entry;
    if (file === undefined) return;
    const load = async (): Promise<ProjectFile> => {
      const { text, files, sourceCache } = await this.sourceOf(key, this.inBacklog(entry.reads));
      return loadWithLearned(file, text, files, sourceCache);
    };
    const isWanted = this.isShown(key) || this.index.isStep(file);
    const loaded = isWanted ? await load().catch((error: unknown) => this.logUnlessGone(key, error)) : undefined;
    // A pipeline's jobs may lie outside the editor's folders.
    for (const job of this.index.note(file, loaded))
      if (!this.index.project.has(job) && !this.index.project.omitted.has(job)) this.unindexed.add(uriOf(job));
  }

  private settleIndex(): boolean {
    if (this.searches > 0) return false;
    const files = this.index.advance();
    for (const key of files?.map(uriOf) ?? []) {
      if (this.open.has(key)) this.schedule(key);
      else if (this.isShown(key)) this.unlinted.add(key);
    }
    if (!files) for (const resolve of this.waiting.splice(0)) resolve();
    return files !== undefined;
  }

  /** Lints a document now, and reports the result unless it changed meanwhile. */
  private async refresh(key: string): Promise<void> {
    const entry = this.entryOf(key);
    const { changes, file } = entry;
    const linting = this.open.has(key)
      ? this.current(key)
      : this.isShown(key)
        ? this.lint(key, entry, true)
        : undefined;
    const snapshot = await linting?.catch((error: unknown) => this.logUnlessGone(key, error));
    if (entry.changes !== changes) return;
    if (!snapshot && !this.open.has(key) && !(file && this.index.project.has(file))) this.entries.delete(key);
    this.onLinted(snapshot?.text.uri ?? key, snapshot);
  }

  private isShown(key: string): boolean {
    const file = pathOf(key);
    return this.open.has(key) || (file !== undefined && this.covers(file));
  }

  private inBacklog(reads: Set<string>): OnRead {
    return (file) => {
      reads.add(file);
      return this.backlog.turn();
    };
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

  private async lint(key: string, entry: Entry, isInBacklog = false): Promise<Snapshot> {
    const started = performance.now();
    const { uri = key, version = -1 } = this.open.get(key) ?? {};
    const reads = new Set<string>();
    const source = await this.sourceOf(key, isInBacklog ? this.inBacklog(reads) : (file) => reads.add(file));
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

function takeFirst(queue: Set<string>, work: (key: string) => Promise<void>): Promise<void> | false {
  const [key] = queue;
  return key !== undefined && queue.delete(key) && work(key);
}
