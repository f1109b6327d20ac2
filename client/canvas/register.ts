import type * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { editsFor } from '../../core/edit/edits';
import { Intent } from '../../core/edit/intent';
import { fileStem } from '../../core/protocol/canvas';
import {
  analysisChangedNotice,
  analysisRequest,
  compiledRequest,
  JOB_EDITOR,
  replaceRequest,
} from '../../core/protocol/job-canvas';
import type { Canvases } from './canvas';
import { CanvasEditor } from './canvas-editor';
import { registerCanvasCommands } from './commands';
import { applyEdits, type EditsFor } from './edit-queue';
import { registerFields } from './fields';

/** Registers the editor of `*.job.json` files, and its commands. */
export function registerCanvas(context: vscode.ExtensionContext, client: BaseLanguageClient): Canvases {
  const editor = new CanvasEditor(context, client, { viewType: JOB_EDITOR, editsFor: jobEdits });
  registerFields(editor);
  editor.forward(analysisRequest);
  editor.forward(compiledRequest);
  editor.handle(replaceRequest, async ({ version, replacements }, canvas) => {
    await canvas.flush();
    if (canvas.document.version !== version || !(await applyEdits(canvas.document, replacements))) {
      throw new Error('The file has changed since this fix was offered. Try it again.');
    }
  });
  context.subscriptions.push(
    client.onNotification(analysisChangedNotice.method, ({ uri }: { uri: string }) => {
      for (const canvas of editor.showing(uri)) canvas.notify(analysisChangedNotice, {});
    }),
    ...registerCanvasCommands(editor),
  );
  return editor;
}

const jobEdits: EditsFor = (document, intents) => {
  const result = editsFor(document.getText(), Intent.array().parse(intents), fileStem(document.uri.toString()));
  if (!result.ok) throw new Error(result.reason);
  return result.edits;
};
