import * as vscode from 'vscode';
import { CONFIG_FILE } from '../../core/clusters/config';
import type { ClusterList, ClusterSummary } from '../../core/protocol/run';
import type { Spark } from './spark';

export interface Choice {
  clusters: ClusterList;
  name: string;
  /** Absent where `jobgraph.json` is wrong, or no longer has that name. */
  cluster: ClusterSummary | undefined;
}

/** Which cluster this user runs on, for each `jobgraph.json`. The choice stays out of git. */
export class ClusterChoice {
  private readonly changed = new vscode.EventEmitter<void>();
  private choosing: Promise<unknown> = Promise.resolve();

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly spark: Spark,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher(`**/${CONFIG_FILE}`);
    const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete];
    context.subscriptions.push(
      this.changed,
      watcher,
      ...events.map((event) => event(() => this.changed.fire())),
      // The file may lie above the workspace, where the watcher does not look.
      vscode.workspace.onDidSaveTextDocument(({ uri }) => uri.path.endsWith(`/${CONFIG_FILE}`) && this.changed.fire()),
    );
  }

  /** A chosen name that has gone is kept, and refused at the next run: the default might be production. */
  async in(folder: vscode.Uri): Promise<Choice> {
    // A run that is asked for just after a choice must not overtake it.
    await this.choosing;
    const clusters = await this.spark.ask('jobgraph/clusters', { folder: folder.fsPath });
    const name = (clusters.file && this.context.workspaceState.get<string>(keyOf(clusters))) || clusters.defaultName;
    return { clusters, name, cluster: clusters.all.find((cluster) => cluster.name === name) };
  }

  async choose(folder: vscode.Uri, name: string): Promise<void> {
    const stored = this.in(folder).then(({ clusters }) => this.context.workspaceState.update(keyOf(clusters), name));
    this.choosing = stored.catch(() => undefined);
    await stored;
    this.changed.fire();
  }
}

const keyOf = ({ file }: ClusterList): string => `cluster ${file}`;
