import * as vscode from 'vscode';
import {
  cancelRunRequest,
  chooseClusterRequest,
  copyRequest,
  dismissRunRequest,
  enterParamRequest,
  openRequest,
  remedyRequest,
  runStateNotice,
  setupNotice,
  startRunRequest,
} from '../../core/protocol/run-canvas';
import { DEFAULT_PREVIEW_ROWS } from '../../core/run/preview';
import type { Canvas, Canvases } from '../canvas/canvas';
import type { ClusterChoice } from '../spark/cluster-choice';
import { folderOf } from '../workbench/active-files';
import type { JobRuns } from './job-runs';
import type { Launcher } from './launcher';
import type { Parameters } from './parameters';
import { applyRemedy } from '../spark/remedies';
import { RUNS_VIEW } from './runs-view';
import type { Spark } from '../spark/spark';

export interface RunServices {
  spark: Spark;
  canvases: Canvases;
  choice: ClusterChoice;
  parameters: Parameters;
  runs: JobRuns;
  launcher: Pick<Launcher, 'runQuietly' | 'report'>;
}

/** Keeps every canvas's Run panel up to date, and answers its requests. */
export function serveRunPanel(context: vscode.ExtensionContext, services: RunServices): void {
  const { spark, canvases, choice, parameters, runs, launcher } = services;
  const everyCanvas = (): Canvas[] => vscode.workspace.textDocuments.flatMap(({ uri }) => canvases.showing(uri));
  const sendState = (canvas: Canvas): void => canvas.notify(runStateNotice, runs.stateOf(canvas.document.uri));
  const sendSetup = async (canvas: Canvas): Promise<void> => {
    const { uri } = canvas.document;
    const { clusters, name } = await choice.in(folderOf(uri));
    canvas.notify(setupNotice, {
      trusted: vscode.workspace.isTrusted,
      clusters,
      cluster: name,
      entered: parameters.entered(uri),
      secretParams: parameters.secretNames(uri),
      previewRows: vscode.workspace.getConfiguration('jobgraph', uri).get('preview.rows', DEFAULT_PREVIEW_ROWS),
    });
  };
  const refreshSetup = (canvas: Canvas): Promise<void> =>
    parameters.refreshSecrets(canvas.document.uri).then(() => sendSetup(canvas));
  const sendSetups = (): void => everyCanvas().forEach((canvas) => void sendSetup(canvas));

  context.subscriptions.push(
    canvases.onDidLoad(sendState),
    canvases.onDidLoad(refreshSetup),
    runs.onDidChange((job) => canvases.showing(job).forEach(sendState)),
    choice.onDidChange(sendSetups),
    parameters.onDidAnswer(sendSetups),
    // A step's job, or an included file, may have begun to use a parameter as a password.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      for (const canvas of everyCanvas())
        if (parameters.secretsDependOn(canvas.document.uri, uri)) void refreshSetup(canvas);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(sendSetups),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('jobgraph') && sendSetups()),
  );

  canvases.handle(startRunRequest, async (options, { document }) => {
    const record = await launcher.runQuietly(document, options);
    const inFront = canvases.active?.document === document;
    if (record && !inFront) void launcher.report(document, record);
  });
  canvases.handle(cancelRunRequest, (_, { document }) => runs.cancel(document.uri));
  canvases.handle(dismissRunRequest, (_, { document }) => runs.show(document.uri, undefined));
  canvases.handle(chooseClusterRequest, ({ name }, { document }) => choice.choose(folderOf(document.uri), name));
  canvases.handle(remedyRequest, (remedy, { document }) => applyRemedy(remedy, { job: document.uri }));
  canvases.handle(copyRequest, async ({ text }) => {
    await vscode.env.clipboard.writeText(text);
    vscode.window.setStatusBarMessage('$(check) Copied', 2_000);
  });
  canvases.handle(enterParamRequest, ({ name, text }, canvas) => {
    parameters.enter(canvas.document.uri, name, text);
    for (const other of canvases.showing(canvas.document.uri)) if (other !== canvas) void sendSetup(other);
  });
  canvases.handle(openRequest, async ({ what }, { document }) => {
    const { busy, shown } = runs.stateOf(document.uri);
    if (what === 'history') await vscode.commands.executeCommand(`${RUNS_VIEW}.focus`);
    if (what === 'log') await vscode.commands.executeCommand('jobgraph.showRunLog', shown);
    if (what !== 'sparkUi') return;
    const url = shown?.record.sparkUi;
    const isServed = (busy && !shown?.record.id) || spark.sessions.some(({ sparkUi }) => sparkUi === url);
    if (!url || !isServed) throw new Error('The Spark that made this run has stopped, and its UI with it.');
    await openSparkUi(url);
  });
}

export async function openSparkUi(url: string): Promise<void> {
  if (/^https?:\/\//.test(url)) await vscode.env.openExternal(vscode.Uri.parse(url));
}
