import * as vscode from 'vscode';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { marksNotice } from '../../core/protocol/run-canvas';
import { MARKS_FOLDER, STATE_FOLDER } from '../../core/run/record';
import type { LaunchOptions } from '../run/launcher';
import { activeFile, jobFor, type JobArgument } from '../workbench/active-files';
import { registerCommands } from '../workbench/commands';
import { LoadState, type LoadServices } from './load-state';

/** The commands that show and change what incremental sources have loaded, and the marks on their cards. */
export function registerLoads(context: vscode.ExtensionContext, services: LoadServices): void {
  const { spark, canvases, runs } = services;
  const sendMarks = async (job: vscode.Uri): Promise<void> => {
    if (job.scheme !== 'file' || canvases.showing(job).length === 0) return;
    const marks = await spark.ask('jobgraph/seenMarks', { file: job.fsPath });
    for (const canvas of canvases.showing(job)) canvas.notify(marksNotice, { marks });
  };
  const sendAllMarks = (): void => vscode.workspace.textDocuments.forEach(({ uri }) => void sendMarks(uri));
  // The command line and the scheduler move marks too.
  const watcher = vscode.workspace.createFileSystemWatcher(`**/${STATE_FOLDER}/${MARKS_FOLDER}/*.json`);
  context.subscriptions.push(
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(sendAllMarks)),
    canvases.onDidLoad(({ document }) => sendMarks(document.uri)),
    runs.onDidChange((file) => runs.stateOf(file).busy || sendAllMarks()),
  );

  const command =
    (act: (state: LoadState, options?: LaunchOptions) => Promise<unknown>) =>
    async (argument: JobArgument, options?: LaunchOptions): Promise<unknown> => {
      const active = activeFile();
      const document = await jobFor(argument ?? (active && isPipelineFile(active.path) ? active : undefined));
      const state = document && (await LoadState.of(document, services));
      return state && act(state, options).finally(sendAllMarks);
    };
  registerCommands(context, {
    showState: command((state) => state.show()),
    setState: command((state) => state.set()),
    resetState: command((state) => state.reset()),
    fullRefresh: command((state, options) => state.refresh(options?.force === true)),
  });
}
