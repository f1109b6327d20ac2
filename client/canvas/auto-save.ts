import * as vscode from 'vscode';

const DELAY_MS = 400;

/**
 * Saves a document a moment after it has changed on a canvas.
 *
 * With `files.autoSave` at `afterDelay`, VS Code asks about a custom editor that is closed before the delay is over.
 * At `onFocusChange` it saves and asks nothing, so that is the languages' default, and the delay is kept here.
 */
export class AutoSave {
  private readonly timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  private readonly versionsBeingSaved = new WeakMap<vscode.TextDocument, number>();
  /**
   * Those that changed while they were being written. VS Code tells extensions that any document is clean after a
   * save, and after a redo to the text of the save before, it believes so itself.
   */
  private readonly overtaken = new WeakSet<vscode.TextDocument>();

  /** `isAtRest` says that a canvas shows the document, and that no edit of it is on its way. */
  constructor(private readonly isAtRest: (document: vscode.TextDocument) => boolean) {}

  isOnDisk(document: vscode.TextDocument): boolean {
    return !document.isDirty && !this.overtaken.has(document);
  }

  willWrite(document: vscode.TextDocument): void {
    this.versionsBeingSaved.set(document, document.version);
  }

  didWrite(document: vscode.TextDocument): void {
    const version = this.versionsBeingSaved.get(document) ?? document.version;
    this.versionsBeingSaved.delete(document);
    if (version === document.version) this.overtaken.delete(document);
    else this.overtaken.add(document);
  }

  schedule(document: vscode.TextDocument): void {
    clearTimeout(this.timers.get(document));
    // VS Code would close a tab that it takes for clean without saving it, so that cannot wait.
    const delay = this.overtaken.has(document) ? 0 : DELAY_MS;
    this.timers.set(
      document,
      setTimeout(() => this.save(document), delay),
    );
  }

  private save(document: vscode.TextDocument): void {
    this.timers.delete(document);
    // A save may trim the line that the user is typing in the text editor.
    const isTypedIn = vscode.window.activeTextEditor?.document === document;
    if (autoSaveOf(document) !== 'onFocusChange' || isTypedIn || !this.isAtRest(document)) return;
    // Only the workspace's save writes a document that passes for clean.
    if (this.overtaken.has(document)) void vscode.workspace.save(document.uri);
    else if (document.isDirty) void document.save();
  }
}

export function autoSaveOf(document: vscode.TextDocument): string | undefined {
  return vscode.workspace.getConfiguration('files', document).get('autoSave');
}
