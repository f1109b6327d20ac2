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
import type { RunUpdate } from '../../core/run/result';
import type { Canvas, Canvases } from '../canvas/canvas';
import { folderOf, jobFor, type JobArgument } from '../workbench/active-files';
import { makeTest } from './make-test';
import type { Launcher } from './launcher';
import { activityIn, isTrusted, type Spark } from '../spark/spark';
import { hasPreview, outputPortsOf } from '../../core/catalog/ports';

const CANCELLED: PreviewAnswer = { outcome: { status: 'cancelled' } };

/** Answers the Preview panel's requests. A job has one preview in progress at most. */
export function servePreviews(
  context: vscode.ExtensionContext,
  spark: Spark,
  canvases: Canvases,
  launcher: Launcher,
): void {
  const inProgress = new Map<Canvas, vscode.CancellationTokenSource>();
  canvases.forward(dataFingerprintRequest);
  canvases.handle(makeTestRequest, ({ node }, { document }) => makeTest(spark, launcher, document, node));
  canvases.handle(cancelPreviewRequest, (_, canvas) => inProgress.get(canvas)?.cancel());
  canvases.handle(previewRequest, async (request, canvas) => {
    const cancellation = new vscode.CancellationTokenSource();
    inProgress.get(canvas)?.cancel();
    inProgress.set(canvas, cancellation);
    const onUpdates = (updates: RunUpdate[]): void => {
      const activity = activityIn(updates);
      if (activity !== undefined && inProgress.get(canvas) === cancellation)
        canvas.notify(previewActivityNotice, { activity });
    };
    try {
      const prepared = (await launcher.prepare(canvas.document, { node: request.node }))?.request;
      if (!prepared) return CANCELLED;
      const fingerprint = await spark.ask('jobgraph/dataFingerprint', { uri: prepared.uri, node: request.node });
      const observer = { token: cancellation.token, onUpdates };
      const outcome = await spark.start(
        'jobgraph/preview',
        folderOf(canvas.document.uri),
        { ...prepared, ...request },
        observer,
      );
      const { cluster, paramTexts } = prepared;
      return { outcome, basis: { fingerprint, cluster, paramTexts, endedAt: new Date().toISOString() } };
    } catch (error) {
      if (error instanceof vscode.CancellationError) return CANCELLED;
      throw error;
    } finally {
      if (inProgress.get(canvas) === cancellation) inProgress.delete(canvas);
    }
  });
  context.subscriptions.push(
    vscode.window.tabGroups.onDidChangeTabs(() => {
      for (const [canvas, cancellation] of inProgress) {
        if (!canvases.showing(canvas.document.uri).includes(canvas)) cancellation.cancel();
      }
    }),
  );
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
