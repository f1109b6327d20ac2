import * as vscode from 'vscode';
import type { JobParams } from '../../core/protocol/run';
import { showRunPanelNotice } from '../../core/protocol/run-canvas';
import { paramText } from '../../core/params/param-fields';
import type { ParamValues, RunRecord } from '../../core/run/record';
import { wentWell } from '../../core/run/result';
import { asPlainText, brokenRules, counted, outcomeText } from '../../core/run/wording';
import type { Canvases } from '../canvas/canvas';
import type { ClusterChoice } from '../spark/cluster-choice';
import { folderOf, jobName } from '../workbench/active-files';
import type { JobRuns } from './job-runs';
import type { Parameters } from './parameters';
import { withProgress } from '../spark/progress';
import { showFailure, showOutcome } from '../spark/remedies';
import { isTrusted, type Spark } from '../spark/spark';

export interface LaunchOptions {
  check?: boolean;
  force?: boolean;
  /** The caller has asked the user. */
  fullRefresh?: boolean;
  /** Asks for every parameter, not only the missing ones. */
  askAll?: boolean;
}

export interface PreparedRun {
  request: Required<Omit<JobParams, 'force'>>;
  /** Its parameters, with the secrets hidden. */
  shownParams: Record<string, string>;
}

/** Takes a job from the user's wish to Spark: trust, the last keystrokes, the cluster, the parameters, the outcome. */
export class Launcher {
  constructor(
    private readonly spark: Spark,
    private readonly canvases: Canvases,
    private readonly choice: ClusterChoice,
    private readonly parameters: Parameters,
    private readonly runs: JobRuns,
  ) {}

  /** Undefined where the workspace is not trusted, or the user gave up at a prompt. */
  async prepare(
    job: vscode.TextDocument,
    promptOptions: { node?: string; all?: boolean } = {},
  ): Promise<PreparedRun | undefined> {
    if (!isTrusted()) return undefined;
    if (job.uri.scheme !== 'file') throw new Error('Only a job on disk can run. Save it, or open its current version.');
    await this.canvases.flush(job.uri);
    const { name, cluster } = await this.choice.in(folderOf(job.uri));
    const params = await this.parameters.valuesFor(job, { ...promptOptions, clusterParams: cluster?.params });
    void tickWalkthrough();
    return (
      params && {
        request: { uri: job.uri.toString(), cluster: name, paramTexts: params.texts },
        shownParams: params.shown,
      }
    );
  }

  /** For a command: progress and the outcome show as notifications. */
  async runWithProgress(job: vscode.TextDocument, options: LaunchOptions = {}): Promise<RunRecord | undefined> {
    const { check = false, force = false, fullRefresh, askAll } = options;
    const prepared = await this.prepare(job, { all: askAll });
    if (!prepared) return undefined;
    for (const canvas of this.canvases.showing(job.uri)) canvas.notify(showRunPanelNotice, {});
    const { request, shownParams } = prepared;
    const title = `${check ? 'Checking' : fullRefresh ? 'Refreshing' : 'Running'} ${jobName(job.uri)} on ${request.cluster}${paramsText(shownParams)}`;
    const record = await withProgress(title, (observer) =>
      this.runs.run(job, { ...request, shownParams, check, force, fullRefresh }, observer),
    );
    void this.report(job, record);
    return record;
  }

  /** For the Run panel, which shows all that itself. */
  async runQuietly(
    job: vscode.TextDocument,
    options: { check: boolean; force: boolean },
  ): Promise<RunRecord | undefined> {
    const refused = this.runs.stateOf(job.uri).shown?.record;
    if (options.force && refused?.fullRefresh) return runAnyway(job, refused);
    const prepared = await this.prepare(job);
    return prepared && this.runs.run(job, { ...prepared.request, shownParams: prepared.shownParams, ...options });
  }

  async learnColumns(job: vscode.TextDocument): Promise<void> {
    const prepared = await this.prepare(job);
    if (!prepared) return;
    const outcome = await withProgress(`Analysing ${jobName(job.uri)} on ${prepared.request.cluster}`, (observer) =>
      this.spark.start('jobgraph/learnColumns', folderOf(job.uri), prepared.request, observer),
    );
    showOutcome(outcome, { job: job.uri });
  }

  async report(job: vscode.TextDocument, record: RunRecord): Promise<void> {
    const warnings = [
      record.warnings.length > 0 && `It gave ${counted(record.warnings.length, 'warning')}.`,
      record.warning,
    ].filter(Boolean);
    const message = [outcomeText(record), ...warnings].join(' ');
    const showRun = async (): Promise<void> => (await this.canvases.open(job.uri)).notify(showRunPanelNotice, {});
    if (wentWell(record.status) || record.status === 'cancelled') {
      const needsAttention = warnings.length > 0 || brokenRules(record).length > 0;
      const show = needsAttention ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
      if (await show(asPlainText(message), 'Show Run')) await showRun();
      return;
    }
    const onForce = (): unknown => runAnyway(job, record);
    const more = record.error?.kind === 'lint' ? undefined : { 'Show Run': showRun };
    await showFailure(message, { job: job.uri, failure: record.error ?? undefined }, { onForce, more });
  }
}

function runAnyway(job: vscode.TextDocument, { kind, fullRefresh }: RunRecord): Thenable<RunRecord | undefined> {
  const command = kind === 'check' ? 'checkJob' : fullRefresh ? 'fullRefresh' : 'runJob';
  return vscode.commands.executeCommand(`jobgraph.${command}`, job.uri, { force: true });
}

/** A pulse, since VS Code never ticks a step whose context was already true when the walkthrough first opened. */
async function tickWalkthrough(): Promise<void> {
  for (const isOn of [true, false]) await vscode.commands.executeCommand('setContext', 'jobgraph.launched', isOn);
}

// Remembered values replace the job's defaults, so they must be in plain sight.
export function paramsText(params: ParamValues): string {
  const pairs = Object.entries(params).map(([name, value]) => `${name}=${paramText(value)}`);
  return pairs.length > 0 ? ` with ${pairs.join(', ')}` : '';
}
