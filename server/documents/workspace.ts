import path from 'node:path';
import { TextDocuments, type Connection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { NO_FILES, type JobFiles } from '../../core/model/files';
import type { DocumentService } from '../../core/service/document-service';
import { ignoreInProject } from '../../runner/config/project-lint';
import { diskFiles } from '../../runner/system/disk-files';
import { readDocumentText } from '../../runner/system/read-text';
import type { DocumentKind, DocumentSource } from './document-kind';

const LONGEST_DELAY_MS = 300;
const UNOPENED_DELAY_MS = 200;

/** One version of a document, linted. */
export interface Snapshot {
  /** Its version is -1 where it was read from the disk. */
  text: TextDocument;
  service: DocumentService;
  source: DocumentSource;
}

interface Entry {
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

/** An old revision from git has the path of the file that it is a revision of. */
export function folderOf(uri: string): string | undefined {
  const { scheme, fsPath } = URI.parse(uri);
  return scheme === 'file' || scheme === 'git' ? path.dirname(fsPath) : undefined;
}

/** Keeps every known document linted: the open ones as the editor has them, the others as the disk does. */
export class Workspace {
  private readonly open = new Map<string, TextDocument>();
  private readonly entries = new Map<string, Entry>();
  /** Whether a file that is not open is linted too. */
  covers: (file: string) => boolean = () => false;

  /** The first of `kinds` takes any document that no other does. */
  constructor(
    private readonly connection: Connection,
    readonly kinds: readonly [DocumentKind, ...DocumentKind[]],
    private readonly onLinted: (uri: string, snapshot: Snapshot | undefined) => void,
  ) {
    const documents = new TextDocuments(TextDocument);
    documents.onDidChangeContent(({ document }) => {
      this.open.set(keyOf(document.uri), document);
      this.invalidate(document.uri);
    });
    documents.onDidClose(({ document }) => {
      this.open.delete(keyOf(document.uri));
      this.invalidate(document.uri);
    });
    documents.listen(connection);
  }

  /** The document as it is now. */
  snapshot(uri: string): Promise<Snapshot> {
    const key = keyOf(uri);
    const entry = this.entryOf(key);
    return this.open.has(key) ? (entry.snapshot ??= this.lint(key, entry)) : this.lint(key, entry);
  }

  async sourceOf(uri: string, onRead: (file: string) => void = () => undefined): Promise<DocumentSource> {
    const folder = folderOf(uri);
    const text = this.open.get(keyOf(uri))?.getText() ?? (await readDocumentText(URI.parse(uri).fsPath));
    return { uri: keyOf(uri), text, folder, files: folder ? watchedFiles(folder, onRead) : NO_FILES };
  }

  /** Has the document linted again soon. A slow one waits longer, so that typing in it is not held up. */
  invalidate(uri: string): void {
    const key = keyOf(uri);
    const entry = this.entryOf(key);
    entry.snapshot = undefined;
    entry.changes++;
    clearTimeout(entry.timer);
    const delay = this.open.has(key) ? Math.min(entry.lastLintMs, LONGEST_DELAY_MS) : UNOPENED_DELAY_MS;
    entry.timer = setTimeout(() => void this.refresh(key), delay);
  }

  /** A file or folder was made, changed or removed. */
  fileChanged(file: string): void {
    for (const [key, { reads }] of this.entries) {
      const isItself = !this.open.has(key) && isWithin(URI.parse(key).fsPath, file);
      if (isItself || [...reads].some((read) => isWithin(read, file) || path.dirname(file) === read))
        this.invalidate(key);
    }
  }

  /** Turns a diagnostic off in the document's `jobgraph.json`. */
  async ignoreInProject(uri: string, code: string): Promise<void> {
    const folder = folderOf(uri);
    if (folder !== undefined) this.fileChanged(await ignoreInProject(folder, code));
  }

  /** Lints a document now, and reports the result unless it changed meanwhile. */
  async refresh(uri: string): Promise<void> {
    const key = keyOf(uri);
    const entry = this.entryOf(key);
    const { changes } = entry;
    const { scheme, fsPath } = URI.parse(key);
    const isWanted = this.open.has(key) || (scheme === 'file' && this.covers(fsPath));
    const snapshot = isWanted
      ? await this.snapshot(key).catch((error: unknown) => this.logUnlessGone(key, error))
      : undefined;
    if (entry.changes !== changes) return;
    if (!this.open.has(key)) this.kindOf(key).forget?.(key);
    if (!snapshot && !this.open.has(key)) this.entries.delete(key);
    this.onLinted(snapshot?.text.uri ?? key, snapshot);
  }

  private async lint(key: string, entry: Entry): Promise<Snapshot> {
    const started = performance.now();
    const { uri = key, version = -1 } = this.open.get(key) ?? {};
    const reads = new Set<string>();
    const source = await this.sourceOf(key, (file) => reads.add(file));
    const service = await this.kindOf(key).lint(source);
    Object.assign(entry, { reads, lastCheckMs: performance.now() - started });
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
    const entry = this.entries.get(key) ?? { changes: 0, reads: new Set(), lastLintMs: 0 };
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
