/** Keeps files and their past runs together. */
import path from 'node:path';
import * as vscode from 'vscode';
import { JOB_SUFFIX } from '../../core/model/job';
import { isPipelineFile, PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import type { RunRecord } from '../../core/run/record';
import type { Canvases } from '../canvas/canvas';
import type { Spark } from '../spark/spark';
import { exists } from '../workbench/active-files';
import type { JobRuns } from './job-runs';
import { POLL_RUNNING_MS, RECORD_FILES } from './runs-view';

const SETTLE_MS = 500;
const MOST_FILES = 2_000;

/** Tells each open editor of its file's unfinished run, and moves a file's runs when it is renamed. */
export function followHistory(
  context: vscode.ExtensionContext,
  spark: Spark,
  runs: JobRuns,
  editors: Canvases[],
): void {
  const timers = new Map<string, NodeJS.Timeout>();
  const lookLater = (file: vscode.Uri, delay: number): void => {
    clearTimeout(timers.get(file.toString()));
    timers.set(
      file.toString(),
      setTimeout(() => void lookAt(file, { showsNewer: true }), delay),
    );
  };
  const lookAt = async (file: vscode.Uri, { showsNewer = false } = {}): Promise<void> => {
    const isOpen = editors.some((kind) => kind.showing(file).length > 0);
    if (file.scheme !== 'file' || !isOpen || runs.stateOf(file).busy) return;
    if ((await runs.findUnfinished(file, { showsNewer }))?.status === 'running') lookLater(file, POLL_RUNNING_MS);
  };
  // The scheduler, or the command line, may run a pipeline that is open.
  const lookAtPipelines = (): void => {
    for (const { uri } of vscode.workspace.textDocuments) if (isPipelineFile(uri.path)) lookLater(uri, SETTLE_MS);
  };
  const watcher = vscode.workspace.createFileSystemWatcher(RECORD_FILES);
  context.subscriptions.push(
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(lookAtPipelines)),
    ...editors.map((kind) => kind.onDidLoad(({ document }) => lookAt(document.uri))),
    vscode.workspace.onDidRenameFiles(async ({ files }) => {
      for (const { oldUri, newUri } of files)
        if (oldUri.scheme === 'file') await spark.ask('jobgraph/moveRuns', { from: oldUri.fsPath, to: newUri.fsPath });
    }),
    { dispose: () => timers.forEach(clearTimeout) },
  );
}

/** The file that a run was of. Where that was renamed outside the editor, or deleted, the user says which it is now. */
export async function fileOfRun(spark: Spark, { file, kind }: RunRecord): Promise<vscode.Uri | 'log' | undefined> {
  if (await exists(vscode.Uri.file(file))) return vscode.Uri.file(file);
  const suffix = kind === 'pipeline' ? PIPELINE_SUFFIX : JOB_SUFFIX;
  const found = await vscode.workspace.findFiles(`**/*${suffix}`, '**/node_modules/**', MOST_FILES);
  if (found.length === 0) return 'log';
  const files = found.map((uri) => ({ label: vscode.workspace.asRelativePath(uri), uri }));
  const choice = await vscode.window.showQuickPick(
    [
      { label: 'It was deleted: open the run’s log', uri: undefined },
      ...files.sort((a, b) => a.label.localeCompare(b.label)),
    ],
    { placeHolder: `${path.basename(file)} is gone. Which file is it now? That one gets its past runs.` },
  );
  if (!choice?.uri) return choice && 'log';
  await spark.ask('jobgraph/moveRuns', { from: file, to: choice.uri.fsPath });
  return choice.uri;
}
