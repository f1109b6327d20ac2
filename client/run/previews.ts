import * as vscode from 'vscode';
import { entryOf } from '../../core/catalog/catalog';
import { parseJob } from '../../core/model/job';
import { treeAt } from '../../core/syntax/json-document';
import { JOB_EDITOR } from '../../core/protocol/job-canvas';
import {
  cancelPreviewRequest,
  dataFingerprintRequest,
  makeTestRequest,
  previewActivityNotice,
  previewNodeNotice,
  previewRequest,
  type PreviewAnswer,
} from '../../core/protocol/run-canvas';
import type { Canvases } from '../canvas/canvas';
import { folderOf, jobFor, type JobArgument } from '../workbench/active-files';
import { CanvasWork } from './canvas-work';
import { makeTest } from './make-test';
import type { Launcher } from './launcher';
import { isTrusted, type Spark } from '../spark/spark';
import { hasPreview, outputPortsOf } from '../../core/catalog/ports';

const CANCELLED: PreviewAnswer = { outcome: { status: 'cancelled' } };

/** Answers the Preview panel's requests. A job has one preview in progress at most. */
export function servePreviews(
  context: vscode.ExtensionContext,
  spark: Spark,
  canvases: Canvases,
  launcher: Launcher,
): void {
  const previews = new CanvasWork(context, canvases, (canvas, activity) =>
    canvas.notify(previewActivityNotice, { activity }),
  );
  canvases.forward(dataFingerprintRequest);
  canvases.handle(makeTestRequest, ({ node }, { document }) => makeTest(spark, launcher, document, node));
  canvases.handle(cancelPreviewRequest, (_, canvas) => previews.cancel(canvas));
  canvases.handle(previewRequest, async (request, canvas) => {
    const answer = await previews.start(canvas, async (observer) => {
      const prepared = (await launcher.prepare(canvas.document, { node: request.node }))?.request;
      if (!prepared) return undefined;
      const fingerprint = await spark.ask('jobgraph/dataFingerprint', { uri: prepared.uri, node: request.node });
      const folder = folderOf(canvas.document.uri);
      const outcome = await spark.start('jobgraph/preview', folder, { ...prepared, ...request }, observer);
      const { cluster, paramTexts } = prepared;
      return { outcome, basis: { fingerprint, cluster, paramTexts, endedAt: new Date().toISOString() } };
    });
    return answer ?? CANCELLED;
  });
}

/** With no node given, previews the canvas's selection, the node at the text cursor, or the one that the user picks. */
export async function previewNode(canvases: Canvases, argument: JobArgument, given: unknown): Promise<void> {
  const job = await jobFor(argument);
  if (!job || !isTrusted()) return;
  // A menu passes its own context after the URI.
  let node = typeof given === 'string' ? given : undefined;
  if (canvases.active?.document !== job) {
    node ??= nodeAtCursor(job) ?? (await pickNode(job));
    if (node === undefined) return;
    if (vscode.window.activeTextEditor?.document === job && canvases.showing(job.uri).length === 0) {
      await vscode.commands.executeCommand('vscode.openWith', job.uri, JOB_EDITOR, vscode.ViewColumn.Beside);
    }
  }
  (await canvases.open(job.uri)).notify(previewNodeNotice, { node });
}

function nodeAtCursor(document: vscode.TextDocument): string | undefined {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document !== document) return undefined;
  const cursor = document.offsetAt(editor.selection.active);
  const { tree, job } = parseJob(document.getText());
  const items = treeAt(tree, ['nodes'])?.children ?? [];
  const index = items.findIndex(({ offset, length }) => offset <= cursor && cursor <= offset + length);
  return job.nodes.find((node) => node.index === index)?.id;
}

async function pickNode(document: vscode.TextDocument): Promise<string | undefined> {
  const items = parseJob(document.getText()).job.nodes.flatMap((node) => {
    const entry = entryOf(node.type);
    if (!entry || !hasPreview(node.type)) return [];
    const ports = outputPortsOf(node).flatMap(({ port, link, help }) =>
      port ? { label: link, description: help } : [],
    );
    return [{ label: node.id, description: entry.summary(node.values) }, ...ports];
  });
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which node?' }))?.label;
}
