import * as vscode from 'vscode';
import { paramText } from '../../core/params/param-fields';
import { STATE_FOLDER, type RunRecord, type StepRecord } from '../../core/run/record';
import { brokenRules, counted, outcomeText, paramsOf, rowsText, STATUS_LOOKS, timeText } from '../../core/run/wording';
import type { Spark } from '../spark/spark';

export const RUNS_VIEW = 'jobgraph.runs';
export const RECORD_FILES = `**/${STATE_FOLDER}/runs/*.json`;

export const LISTED_RUNS = 500;
const SETTLE_MS = 200;
// A run whose process dies changes no file.
export const POLL_RUNNING_MS = 5_000;

/** A run, or one step of a run that has several. */
export interface RunItem {
  record: RunRecord;
  step?: StepRecord;
}

/** The history of the workspace, with the runs from the command line too. It is read only while the view shows. */
export class RunsView implements vscode.TreeDataProvider<RunItem> {
  private readonly changed = new vscode.EventEmitter<void>();
  private timer: NodeJS.Timeout | undefined;

  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    context: vscode.ExtensionContext,
    private readonly spark: Spark,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher(RECORD_FILES);
    const view = vscode.window.createTreeView(RUNS_VIEW, { treeDataProvider: this });
    const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete, view.onDidChangeVisibility];
    context.subscriptions.push(
      this.changed,
      watcher,
      view,
      ...[...events, vscode.workspace.onDidChangeWorkspaceFolders].map((event) => event(() => this.refresh())),
      { dispose: () => clearTimeout(this.timer) },
    );
  }

  refresh(delay = SETTLE_MS): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.changed.fire(), delay);
  }

  records(): Promise<RunRecord[]> {
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
    return this.spark.ask('jobgraph/runs', { folders, limit: LISTED_RUNS });
  }

  async getChildren(parent?: RunItem): Promise<RunItem[]> {
    if (parent) return parent.record.steps.map((step) => ({ record: parent.record, step }));
    const records = await this.records();
    if (records.some(({ status }) => status === 'running')) this.refresh(POLL_RUNNING_MS);
    return records.map((record) => ({ record }));
  }

  getTreeItem({ record, step }: RunItem): vscode.TreeItem {
    const { title, icon, color } = STATUS_LOOKS[(step ?? record).status];
    const sort = record.kind === 'check' ? ' (check)' : record.fullRefresh ? ' (full refresh)' : '';
    const label = step?.id ?? record.name + sort;
    const description = [step ? '' : startText(record), ...factsOf(step ?? record)].filter(Boolean).join(' · ');
    const hasSteps = !step && record.steps.length > 0;
    return {
      id: step ? `${record.id} ${step.id}` : record.id,
      label,
      description,
      tooltip: step ? (step.error?.message ?? step.reason ?? title) : tooltipOf(record),
      iconPath: new vscode.ThemeIcon(
        icon === 'loading' ? 'loading~spin' : icon,
        color ? new vscode.ThemeColor(color) : undefined,
      ),
      accessibilityInformation: { label: `${label}, ${title}, ${description}` },
      collapsibleState: vscode.TreeItemCollapsibleState[hasSteps ? 'Collapsed' : 'None'],
      contextValue: step ? 'step' : `${record.kind} ${record.status}`,
      command: { command: 'jobgraph.openRun', title: 'Open Run', arguments: [{ record, step }] },
    };
  }
}

function startText({ startedAt }: RunRecord): string {
  const start = new Date(startedAt);
  const day = start.toDateString() === new Date().toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  return start.toLocaleString(vscode.env.language, { ...day, hour: 'numeric', minute: '2-digit' });
}

function factsOf(run: RunRecord | StepRecord): string[] {
  const broken = brokenRules(run).length;
  return [
    run.status === 'succeeded' ? '' : STATUS_LOOKS[run.status].title.toLowerCase(),
    rowsText(run),
    timeText(run),
    run.cluster,
    broken > 0 ? `${counted(broken, 'rule')} not passed` : '',
    run.cost === null ? '' : `cost ${run.cost.toFixed(2)}`,
    run.reason ?? '',
  ];
}

function tooltipOf(record: RunRecord): string {
  const params = Object.entries(paramsOf(record)).map(([name, value]) => `${name} = ${paramText(value)}`);
  const started = `${new Date(record.startedAt).toLocaleString(vscode.env.language)} on ${record.cluster}`;
  return [outcomeText(record), record.warning, vscode.workspace.asRelativePath(record.file), started, ...params]
    .filter(Boolean)
    .join('\n');
}
