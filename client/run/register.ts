import * as vscode from 'vscode';
import { showRunPanelNotice, toggleRunPanelNotice } from '../../core/protocol/run-canvas';
import type { RunRecord } from '../../core/run/record';
import type { Canvases } from '../canvas/canvas';
import type { ClusterChoice } from '../spark/cluster-choice';
import { registerCommands } from '../workbench/commands';
import { exists, jobFor, jobName, type JobArgument } from '../workbench/active-files';
import { fileOfRun, followHistory } from './history';
import { JobRuns } from './job-runs';
import { Launcher, type LaunchOptions } from './launcher';
import { Parameters } from './parameters';
import { previewNode, servePreviews } from './previews';
import { serveRunPanel, type RunServices } from './run-panel';
import { RunsView, type RunItem } from './runs-view';
import { serveTraces } from './traces';
import type { Spark } from '../spark/spark';

/** The commands, panels and view that run jobs and show their runs. */
export function registerRunning(
  context: vscode.ExtensionContext,
  spark: Spark,
  canvases: Canvases,
  choice: ClusterChoice,
  pipelines: Canvases,
): RunServices & { launcher: Launcher } {
  const parameters = new Parameters(context.workspaceState, spark);
  const runs = new JobRuns(spark);
  const launcher = new Launcher(spark, canvases, choice, parameters, runs);
  const view = new RunsView(context, spark);
  const services = { spark, canvases, choice, parameters, runs, launcher };
  serveRunPanel(context, services);
  followHistory(context, spark, runs, [canvases, pipelines]);
  servePreviews(context, spark, canvases, launcher);
  serveTraces(context, spark, canvases, launcher);

  let running = 0;
  runs.onDidChange(() => {
    if (running === runs.running.length) return;
    running = runs.running.length;
    void vscode.commands.executeCommand('setContext', 'jobgraph.running', running > 0);
    view.refresh();
  });

  const launch =
    (options: LaunchOptions) =>
    async (argument: JobArgument, given?: LaunchOptions): Promise<RunRecord | undefined> => {
      const job = await jobFor(argument);
      return job && launcher.runWithProgress(job, { ...options, force: given?.force === true });
    };

  const showRunLog = async ({ record: { stateFolder, id } }: RunItem): Promise<void> => {
    const log = vscode.Uri.file((await spark.ask('jobgraph/runLog', { stateFolder, id })).path);
    if (!(await exists(log))) throw new Error('This run has no log in the history.');
    await vscode.window.showTextDocument(log);
  };

  registerCommands(context, {
    runJob: launch({}),
    runJobWithParameters: launch({ askAll: true }),
    checkJob: launch({ check: true }),
    previewNode: (argument: JobArgument, node: unknown) => previewNode(canvases, argument, node),
    toggleRunPanel: () => (canvases.active ?? pipelines.active)?.notify(toggleRunPanelNotice, {}),
    refreshRuns: () => view.refresh(0),
    showRunLog,

    async traceRows(argument: JobArgument) {
      const job = await jobFor(argument);
      if (job) (await canvases.open(job.uri)).openPanel('trace');
    },

    async learnColumns(argument: JobArgument) {
      const job = await jobFor(argument);
      if (job) await launcher.learnColumns(job);
    },

    async cancelRun(item?: RunItem) {
      const job = item?.record ? vscode.Uri.file(item.record.file) : await pickRunning(runs.running);
      if (job && !runs.stateOf(job).busy) throw new Error('This run was started elsewhere. Cancel it there.');
      if (job) runs.cancel(job);
    },

    async openRun(item: RunItem) {
      // Its record moves with its file.
      const latest = async (): Promise<RunRecord> =>
        (await view.records()).find(({ id }) => id === item.record.id) ?? item.record;
      const job = await fileOfRun(spark, await latest());
      if (job === 'log') await showRunLog(item);
      if (job === 'log' || !job) return;
      await runs.reopen(await latest());
      const editors = item.record.kind === 'pipeline' ? pipelines : canvases;
      (await editors.open(job)).notify(showRunPanelNotice, {});
    },
  });
  return services;
}

async function pickRunning(jobs: vscode.Uri[]): Promise<vscode.Uri | undefined> {
  if (jobs.length <= 1) return jobs[0];
  const items = jobs.map((uri) => ({ label: jobName(uri), description: vscode.workspace.asRelativePath(uri), uri }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which run should be cancelled?' }))?.uri;
}
