import path from 'node:path';
import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { Intent } from '../../core/model/intent';
import { pipelineEditsFor } from '../../core/pipeline/edit/pipeline-edits';
import { printJob } from '../../core/syntax/print-json';
import { JOB_VERSION } from '../../core/model/job';
import { asText } from '../../core/syntax/json';
import { parsePipeline, PIPELINE_SUFFIX, type Step } from '../../core/pipeline/model/pipeline';
import { fileStem } from '../../core/protocol/canvas';
import {
  newJobRequest,
  openStepRequest,
  PIPELINE_EDITOR,
  stepTablesRequest,
} from '../../core/protocol/pipeline-editor';
import { CanvasEditor } from '../canvas/canvas-editor';
import type { EditsFor } from '../canvas/edit-queue';
import { askForJobFile, createFile } from '../files/new-job';
import { exists, folderOf, jobName } from '../workbench/active-files';
import { compareWithDraft } from './compare-notebooks';

/** Registers the editor of `*.pipeline.json` files. */
export function pipelineEditor(context: vscode.ExtensionContext, client: BaseLanguageClient): CanvasEditor {
  const editor = new CanvasEditor(context, client, { viewType: PIPELINE_EDITOR, suffix: PIPELINE_SUFFIX, editsFor });
  editor.forward(stepTablesRequest);
  editor.handle(openStepRequest, async ({ step: id, show }, canvas) => {
    await canvas.flush();
    const step = parsePipeline(canvas.document.getText()).pipeline.steps.find((other) => other.id === id);
    const file = step && fileOfStep(canvas.document.uri, step);
    if (!file || !(await exists(file))) throw new Error(`The file of "${id}" is not there. Choose one in its form.`);
    if (show === 'file') return void (await vscode.commands.executeCommand('vscode.open', file, { preview: false }));
    await compareWithDraft(file, Number(step.values.version));
  });
  editor.handle(newJobRequest, async ({ name }, { document }) => {
    const file = await askForJobFile('New Job', folderOf(document.uri), name);
    if (!file) return null;
    await createFile(file, printJob({ version: JOB_VERSION, name: jobName(file), nodes: [] }));
    return path.posix.basename(file.path);
  });
  return editor;
}

/** The job or the draft notebook that a step names. */
export function fileOfStep(pipeline: vscode.Uri, { type, values }: Step): vscode.Uri | undefined {
  const named = type === 'job' || type === 'notebook' ? asText(values[type]) : '';
  // To look at a path that starts with two slashes is, on Windows, to sign in to another machine.
  if (named === '' || /^[/\\]{2}/.test(named)) return undefined;
  return path.isAbsolute(named) ? vscode.Uri.file(named) : vscode.Uri.joinPath(folderOf(pipeline), named);
}

const editsFor: EditsFor = (document, intents) => {
  const result = pipelineEditsFor(document.getText(), Intent.array().parse(intents), fileStem(document.uri.toString()));
  if (!result.ok) throw new Error(result.reason);
  return result.edits;
};
