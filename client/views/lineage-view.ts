import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { lastRuns } from '../../core/project/last-runs';
import type { ProjectGraph } from '../../core/project/project-graph';
import { revealNotice } from '../../core/protocol/canvas';
import { LINEAGE_VIEW, lineageRequest, openNodeRequest, openRunRequest, trailRequest } from '../../core/protocol/views';
import type { RunRecord } from '../../core/run/record';
import type { Canvases } from '../canvas/canvas';
import { LISTED_RUNS, RECORD_FILES } from '../run/runs-view';
import { activeFile } from '../workbench/active-files';
import { registerCommands } from '../workbench/commands';
import { ViewPanel } from './view-panel';

/** Each refresh takes the whole graph from the server, which must stay free for the typing that caused it. */
const REFRESH_MS = 700;

interface LineageServices {
  client: BaseLanguageClient;
  jobs: Canvases;
  pipelines: Canvases;
}

export function registerLineage(context: vscode.ExtensionContext, services: LineageServices): void {
  let view: LineageView | undefined;
  context.subscriptions.push(services.client.onNotification('jobgraph/projectChanged', () => view?.refresh()));
  registerCommands(context, {
    showLineage(given?: unknown) {
      const from = given instanceof vscode.Uri ? given : activeFile();
      if (!view) {
        view = new LineageView(context.extensionUri, services);
        view.subscriptions.push({ dispose: () => (view = undefined) });
      }
      view.show(from);
    },
  });
}

/** The tab with the workspace's sources, jobs and tables. It starts no process. */
class LineageView extends ViewPanel {
  private start: string | undefined;
  /** All that the page may open. */
  private files = new Set<string>();
  private records: Promise<RunRecord[]> | undefined;

  constructor(
    extension: vscode.Uri,
    private readonly services: LineageServices,
  ) {
    super(extension, LINEAGE_VIEW, 'Lineage', REFRESH_MS);
    const { client, jobs, pipelines } = services;
    this.requests.handle(lineageRequest, async () => {
      const [graph, records] = await Promise.all([
        client.sendRequest<ProjectGraph>('jobgraph/projectGraph', {}),
        this.history(),
      ]);
      this.files = new Set(graph.units.flatMap((unit) => [unit, ...unit.steps].map(({ file }) => file)));
      const { start } = this;
      this.start = undefined;
      return { graph, runs: lastRuns(graph, records), start };
    });
    this.requests.handle(trailRequest, (column) => client.sendRequest('jobgraph/columnLineage', column));
    this.requests.handle(openNodeRequest, async ({ file, node }) => {
      if (!this.files.has(file)) throw new Error('That file is no longer part of the project.');
      const canvas = await (isPipelineFile(file) ? pipelines : jobs).open(vscode.Uri.file(file));
      if (node !== undefined) canvas.notify(revealNotice, { node });
    });
    this.requests.handle(openRunRequest, async ({ run }) => {
      const record = (await this.history()).find(({ id }) => id === run);
      if (record) await vscode.commands.executeCommand('jobgraph.openRun', { record });
    });
    this.watch(RECORD_FILES, () => {
      this.records = undefined;
      this.refresh();
    });
    // The history may lie above the workspace, where the watcher does not look.
    this.panel.onDidChangeViewState(() => (this.records = undefined));
  }

  show(from: vscode.Uri | undefined): void {
    this.start = from?.fsPath;
    this.panel.reveal();
    this.refresh();
  }

  private history(): Promise<RunRecord[]> {
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
    const limit = LISTED_RUNS * folders.length;
    return (this.records ??= this.services.client.sendRequest('jobgraph/runs', { folders, limit }));
  }
}
