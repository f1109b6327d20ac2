import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { parsePipeline, type Pipeline } from '../../core/pipeline/model/pipeline';
import { addedTo } from '../../core/pipeline/retry/journal';
import { fileStem } from '../../core/protocol/canvas';
import { PIPELINE_PROGRESS, type PipelineProgress, type PipelineScope } from '../../core/protocol/pipeline';
import { chooseScopeRequest, scopeNotice, type ChosenScope } from '../../core/protocol/pipeline-editor';
import { showRunPanelNotice } from '../../core/protocol/run-canvas';
import { pipelineParamFields } from '../../core/pipeline/model/pipeline-params';
import type { RunRecord } from '../../core/run/record';
import { wentWell, type RunUpdate } from '../../core/run/result';
import { asPlainText, outcomeText } from '../../core/run/wording';
import type { Canvases } from '../canvas/canvas';
import { folderOf } from '../workbench/active-files';
import { begunRun } from '../run/job-runs';
import type { PreparedRun } from '../run/launcher';
import { showFailure } from '../spark/remedies';
import type { RunServices } from '../run/run-panel';
import { isTrusted } from '../spark/spark';
import { fileOfStep } from './editor';

/** Takes a pipeline from the user's wish to Spark. Its runs are kept with those of jobs. */
export class PipelineLauncher {
  /** By the run's id. */
  private readonly scopes = new Map<string, PipelineScope>();
  /** By the pipeline's URI. */
  private readonly chosen = new Map<string, ChosenScope>();

  constructor(
    context: vscode.ExtensionContext,
    client: BaseLanguageClient,
    /** Those of the job canvas. */
    private readonly services: RunServices,
    private readonly editors: Canvases,
  ) {
    context.subscriptions.push(
      client.onNotification(PIPELINE_PROGRESS, ({ uri, record }: PipelineProgress) =>
        services.runs.replaceRecord(vscode.Uri.parse(uri), record),
      ),
      editors.onDidLoad((editor) => editor.notify(scopeNotice, this.chosenScope(editor.document))),
    );
    editors.handle(chooseScopeRequest, (scope, editor) => {
      this.chosen.set(editor.document.uri.toString(), scope);
      for (const other of editors.showing(editor.document.uri)) if (other !== editor) other.notify(scopeNotice, scope);
    });
  }

  /** What the pipeline's Run panel is set to. */
  chosenScope({ uri }: vscode.TextDocument): ChosenScope {
    return this.chosen.get(uri.toString()) ?? {};
  }

  /** The outcome is also a notification where the pipeline's editor is not in front by then. */
  async launch(document: vscode.TextDocument, asked: PipelineScope): Promise<RunRecord | undefined> {
    const scope = await this.confirm(document, asked);
    const record = scope && (await this.run(document, scope, false));
    if (record && this.editors.active?.document !== document) void this.report(document, record);
    return record;
  }

  /** Run Anyway must repeat the run that was refused, which may have been of one layer or one period. */
  runQuietly(document: vscode.TextDocument, { force }: { force: boolean }): Promise<RunRecord | undefined> {
    const scope = this.scopes.get(this.services.runs.stateOf(document.uri).shown?.record.id ?? '');
    if (!scope) throw new Error('This run was not started here. Start it again, and then choose Run Anyway.');
    return this.run(document, scope, force);
  }

  async report(document: vscode.TextDocument, record: RunRecord): Promise<void> {
    const message = [outcomeText(record), record.warning].filter(Boolean).join(' ');
    const showRun = async (): Promise<void> => (await this.editors.open(document.uri)).notify(showRunPanelNotice, {});
    if (wentWell(record.status) || record.status === 'cancelled') {
      const show = record.warning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
      if (await show(asPlainText(message), 'Show Run')) await showRun();
    } else {
      await showFailure(
        message,
        { job: document.uri, failure: record.error ?? undefined },
        { more: { 'Show Run': showRun } },
      );
    }
  }

  /** Offers a retry in place of a run that would add an unfinished run's rows again. */
  private async confirm({ uri }: vscode.TextDocument, scope: PipelineScope): Promise<PipelineScope | undefined> {
    if (scope.retry || scope.period || uri.scheme !== 'file' || !vscode.workspace.isTrusted) return scope;
    const run = await this.services.runs.findUnfinished(uri);
    const places = addedTo(run?.journal?.filter(({ layer }) => layer === (scope.layer ?? layer)) ?? []);
    if (!run || run.status === 'running' || places.length === 0) return scope;
    const detail = `It has, or may have, written to ${places.join(', ')}. A new run could add the same rows again; Retry finishes it, and adds no row twice.`;
    const message = `A run of ${run.name} is unfinished.`;
    const choice = await vscode.window.showWarningMessage(message, { modal: true, detail }, 'Retry', 'Start a New Run');
    return choice && (choice === 'Retry' ? { retry: true } : scope);
  }

  /** Undefined where the workspace is not trusted, or the user gave up at a prompt. */
  async prepare(document: vscode.TextDocument): Promise<(PreparedRun & { restated: string[] }) | undefined> {
    const { choice, parameters } = this.services;
    const { uri } = document;
    if (!isTrusted()) return undefined;
    if (uri.scheme !== 'file')
      throw new Error('Only a pipeline on disk can run. Save it, or open its current version.');
    await this.editors.flush(uri);
    const { pipeline } = parsePipeline(document.getText());
    await this.saveJobsOf(uri, pipeline);

    const { clusters, name } = await choice.in(folderOf(uri));
    const cluster = pipeline.cluster ?? name;
    const fields = pipelineParamFields(pipeline, clusters.all.find((other) => other.name === cluster)?.params);
    const values = await parameters.valuesOf(uri, fields);
    if (!values) return undefined;
    const request = { uri: uri.toString(), cluster, paramTexts: values.texts };
    return { request, shownParams: values.shown, restated: fields.map(({ name }) => name) };
  }

  private async run(
    document: vscode.TextDocument,
    scope: PipelineScope,
    force: boolean,
  ): Promise<RunRecord | undefined> {
    const { spark, runs } = this.services;
    const { uri } = document;
    const prepared = await this.prepare(document);
    if (!prepared) return undefined;
    const { request, shownParams, restated } = prepared;
    const params = { ...request, restated, force, ...scope };
    const name = parsePipeline(document.getText()).pipeline.name || fileStem(request.uri);
    const begun = begunRun(uri, { kind: 'pipeline', name, cluster: request.cluster }, shownParams);
    const record = await runs.track(uri, begun, ({ token, onUpdates }) =>
      spark.start('jobgraph/runPipeline', folderOf(uri), params, {
        token,
        onUpdates: (updates) => onUpdates(updates.filter(isOfWholeRun)),
      }),
    );
    this.scopes.set(record.id, scope);
    return record;
  }

  /** A step's job is read from disk. */
  private async saveJobsOf(uri: vscode.Uri, { steps }: Pipeline): Promise<void> {
    const jobs = new Set(steps.map((step) => step.type === 'job' && fileOfStep(uri, step)?.toString()));
    for (const job of vscode.workspace.textDocuments.filter((open) => jobs.has(open.uri.toString()))) {
      await this.services.canvases.flush(job.uri);
      if (job.isDirty && !(await job.save()))
        throw new Error(`Save ${job.uri.fsPath} first: a step runs the saved job.`);
    }
  }
}

// A step's other events come in its part of the record.
const isOfWholeRun = ({ type }: RunUpdate): boolean => type === 'log' || type === 'phase';
