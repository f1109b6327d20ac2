import * as vscode from 'vscode';
import type { Edit } from 'jsonc-parser';
import type { PageEdit } from '../../core/protocol/canvas';

/** Throws where the intents are malformed or cannot be carried out. */
export type EditsFor = (document: vscode.TextDocument, intents: readonly unknown[]) => readonly Edit[];

const TYPING_PAUSE_MS = 600;
const ATTEMPTS = 3;

interface WaitingEdit extends PageEdit {
  settle(error?: Error): void;
}

/** Applies a document's edits one at a time, as VS Code refuses concurrent ones, and gathers keystrokes into words. */
export class EditQueue {
  private held: WaitingEdit[] = [];
  private pause: NodeJS.Timeout | undefined;
  private tail = Promise.resolve();
  private waiting = 0;

  /** While true, the document may already hold an edit that is not yet settled. */
  applying = false;

  constructor(
    private readonly document: vscode.TextDocument,
    private readonly editsFor: EditsFor,
    private readonly onChange: () => void,
  ) {}

  get idle(): boolean {
    return this.waiting === 0;
  }

  add(edit: WaitingEdit): void {
    if (this.held[0]?.typing?.field !== edit.typing?.field) void this.flush();
    this.held.push(edit);
    this.waiting++;
    clearTimeout(this.pause);
    if (!edit.typing || edit.typing.endsWord) void this.flush();
    else this.pause = setTimeout(() => void this.flush(), TYPING_PAUSE_MS);
    this.onChange();
  }

  flush(): Promise<void> {
    clearTimeout(this.pause);
    const batch = this.held.splice(0);
    if (batch.length > 0) this.tail = this.tail.then(() => this.applyBatch(batch));
    return this.tail;
  }

  private async applyBatch(batch: WaitingEdit[]): Promise<void> {
    this.applying = true;
    const error = await this.apply(batch.flatMap(({ intents }) => intents)).then(
      () => undefined,
      (reason: Error) => reason,
    );
    this.applying = false;
    this.waiting -= batch.length;
    for (const edit of batch) edit.settle(error);
    this.onChange();
  }

  private async apply(intents: unknown[]): Promise<void> {
    // VS Code refuses an edit that was worked out for a version which has since changed.
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const document = this.document.isClosed
        ? await vscode.workspace.openTextDocument(this.document.uri)
        : this.document;
      if (await applyEdits(document, this.editsFor(document, intents))) return;
    }
    throw new Error('VS Code refused the change. Check that the file is not read-only.');
  }
}

export async function applyEdits(document: vscode.TextDocument, edits: readonly Edit[]): Promise<boolean> {
  const edit = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of edits) {
    const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
    edit.replace(document.uri, range, content);
  }
  return edits.length === 0 || vscode.workspace.applyEdit(edit);
}
