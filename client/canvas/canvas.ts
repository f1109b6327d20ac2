import type * as vscode from 'vscode';
import type { CanvasNotice, CanvasRequest } from '../../core/protocol/canvas';

/** One open editor. A document may have several. */
export interface Canvas {
  readonly document: vscode.TextDocument;
  /** Notices sent before the page is ready wait for it. */
  notify<Params>(notice: CanvasNotice<Params>, params: Params): void;
  openPanel(panel: string): void;
  /** Puts the keystrokes that the host still holds into the document. */
  flush(): Promise<void>;
}

/** All the open editors of one kind. */
export interface Canvases {
  /** The one in the active editor group's active tab. */
  readonly active: Canvas | undefined;
  /** Fires when a page has loaded, or loaded again: the time to send it the state that it has missed. */
  readonly onDidLoad: vscode.Event<Canvas>;
  showing(uri: vscode.Uri | string): Canvas[];
  /** Opens the file in this kind of editor, or goes to the one that shows it. */
  open(uri: vscode.Uri): Promise<Canvas>;
  /** Does nothing for a file that no canvas shows. */
  flush(uri: vscode.Uri | string): Promise<void>;
  /** Lets pages make this request. What `answer` throws rejects the page's promise with its message. */
  handle<Params, Result>(
    request: CanvasRequest<Params, Result>,
    answer: (params: Params, canvas: Canvas) => Result | PromiseLike<Result>,
  ): void;
  /** Lets pages send this request on to the language server, with `uri` set to the canvas's own document. */
  forward<Params extends object>(request: CanvasRequest<Params, unknown>, options?: { flush?: boolean }): void;
}
