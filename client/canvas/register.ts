import type * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { editsFor } from '../../core/edit/edits';
import { Intent } from '../../core/model/intent';
import { JOB_SUFFIX } from '../../core/model/job';
import { fileStem } from '../../core/protocol/canvas';
import {
  analysisChangedNotice,
  analysisRequest,
  compiledRequest,
  ignoreInProjectRequest,
  JOB_EDITOR,
  replaceRequest,
} from '../../core/protocol/job-canvas';
import type { Canvases } from './canvas';
import { CanvasEditor } from './canvas-editor';
import { registerCanvasCommands } from './commands';
import { applyEdits, type EditsFor } from './edit-queue';
import { registerFields } from './fields';

/** Registers the editor of `*.job.json` files, and the commands and requests that it shares with the `others`. */
export function registerCanvas(
  context: vscode.ExtensionContext,
  client: BaseLanguageClient,
  others: readonly CanvasEditor[],
): Canvases {
  const jobs = new CanvasEditor(context, client, { viewType: JOB_EDITOR, suffix: JOB_SUFFIX, editsFor: jobEdits });
  const editors = [jobs, ...others];
  jobs.forward(compiledRequest);
  for (const editor of editors) {
    registerFields(editor);
    editor.forward(analysisRequest);
    editor.forward(ignoreInProjectRequest);
    editor.handle(replaceRequest, async ({ version, replacements }, canvas) => {
      await canvas.flush();
      if (canvas.document.version !== version || !(await applyEdits(canvas.document, replacements))) {
        throw new Error('The file has changed since this fix was offered. Try it again.');
      }
    });
  }
  context.subscriptions.push(
    client.onNotification(analysisChangedNotice.method, ({ uri }: { uri: string }) => {
      for (const canvas of editors.flatMap((editor) => editor.showing(uri))) canvas.notify(analysisChangedNotice, {});
    }),
    ...registerCanvasCommands(jobs, others),
  );
  return jobs;
}

const jobEdits: EditsFor = (document, intents) => {
  const result = editsFor(document.getText(), Intent.array().parse(intents), fileStem(document.uri.toString()));
  if (!result.ok) throw new Error(result.reason);
  return result.edits;
};
