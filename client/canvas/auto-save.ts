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

  /** `isAtRest` says that a canvas shows the document, and that no edit of it is on its way. */
  constructor(private readonly isAtRest: (document: vscode.TextDocument) => boolean) {}

  schedule(document: vscode.TextDocument): void {
    clearTimeout(this.timers.get(document));
    this.timers.set(
      document,
      setTimeout(() => this.save(document), DELAY_MS),
    );
  }

  private save(document: vscode.TextDocument): void {
    this.timers.delete(document);
    // A save may trim the line that the user is typing in the text editor.
    const isTypedIn = vscode.window.activeTextEditor?.document === document;
    if (autoSaveOf(document) === 'onFocusChange' && document.isDirty && !isTypedIn && this.isAtRest(document)) {
      void document.save();
    }
  }
}

export function autoSaveOf(document: vscode.TextDocument): string | undefined {
  return vscode.workspace.getConfiguration('files', document).get('autoSave');
}
