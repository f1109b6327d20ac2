import * as vscode from 'vscode';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { fileStem } from '../../core/protocol/canvas';
import { showRunPanelNotice } from '../../core/protocol/run-canvas';
import { loadedAtText, markText, type Load, type StateEdit, type StepMark } from '../../core/run/load-state';
import type { RunRecord } from '../../core/run/record';
import { asPlainText } from '../../core/run/wording';
import type { Canvases } from '../canvas/canvas';
import type { PipelineLauncher } from '../pipeline/launcher';
import { paramsText, type Launcher, type PreparedRun } from '../run/launcher';
import type { RunServices } from '../run/run-panel';
import { withProgress } from '../spark/progress';
import { showFailure } from '../spark/remedies';
import { folderOf } from '../workbench/active-files';
import { askForValue, confirmEdit, confirmRefresh, pickSource, routeText } from './questions';

export interface LoadServices extends RunServices {
  launcher: Launcher;
  pipelineLauncher: PipelineLauncher;
  pipelines: Canvases;
}

type Choice = vscode.QuickPickItem & { act?(): Promise<unknown> };

/** The state of one job's or pipeline's loads, on the cluster and with the values that a run would have now. */
export class LoadState {
  /** Undefined where the workspace is not trusted, or the user gave up at a prompt. */
  static async of(document: vscode.TextDocument, services: LoadServices): Promise<LoadState | undefined> {
    const { uri } = document;
    const prepared = await (isPipelineFile(uri.path) ? services.pipelineLauncher : services.launcher).prepare(document);
    if (!prepared) return undefined;
    const loads = await services.spark.ask('jobgraph/loads', { uri: uri.toString() });
    if (loads.length > 0) return new LoadState(document, services, prepared, loads);
    throw new Error(`${fileStem(uri.toString())} has no state. Set "Only new…" on a source that feeds a destination.`);
  }

  private constructor(
    private readonly document: vscode.TextDocument,
    private readonly services: LoadServices,
    private readonly prepared: PreparedRun,
    private readonly loads: Load[],
  ) {}

  /** Such as `orders on prod with day=2026-01-31`. Each cluster and value may have a state of its own. */
  private get subject(): string {
    const { request, shownParams } = this.prepared;
    return `${fileStem(request.uri)} on ${request.cluster}${paramsText(shownParams)}`;
  }

  async show(): Promise<void> {
    const marks = await this.request('Reading');
    if (!marks) return;
    const lines = marks.map((mark) => ({
      label: `${routeText({ ...mark, source: mark.node })}: ${markText(mark)}`,
      description: loadedAtText(mark),
      detail: mark.path,
    }));
    const choices: Choice[] = [
      ...lines,
      { label: '', kind: vscode.QuickPickItemKind.Separator },
      ...marks.filter(({ isDoubtful }) => isDoubtful).flatMap((mark) => this.resolutions(mark)),
      { label: '$(edit) Set…', description: 'Say what has been loaded', act: () => this.set(marks) },
      { label: '$(discard) Reset…', description: 'Forget what has been loaded', act: () => this.reset(marks) },
      { label: '$(sync) Full Refresh…', description: 'Rebuild from the start', act: () => this.refresh(false) },
    ];
    await (await vscode.window.showQuickPick(choices, { title: `Load state of ${this.subject}` }))?.act?.();
  }

  async set(known?: StepMark[]): Promise<void> {
    const load = await pickSource(this.loads);
    const set = load && (await askForValue(load));
    if (load && set) await this.change(load, { set }, known);
  }

  async reset(known?: StepMark[]): Promise<void> {
    const load = await pickSource(this.loads);
    if (load) await this.change(load, { clear: true }, known);
  }

  async refresh(force: boolean): Promise<RunRecord | undefined> {
    const { document, services } = this;
    const { launcher, pipelineLauncher, pipelines } = services;
    const isPipeline = isPipelineFile(document.uri.path);
    const { layer } = isPipeline ? pipelineLauncher.chosenScope(document) : {};
    const loads = this.loads.filter((load) => load.layer === (layer ?? load.layer));
    if (loads.length === 0) throw new Error(`No step in ${layer} has an incremental source. Choose another layer.`);
    if (!(await confirmRefresh(this.subject, loads))) return undefined;
    if (!isPipeline) return launcher.runWithProgress(document, { fullRefresh: true, force });
    (await pipelines.open(document.uri)).notify(showRunPanelNotice, {});
    return pipelineLauncher.launch(document, { layer, fullRefresh: true });
  }

  private resolutions({ step, node: source, destination }: StepMark): Choice[] {
    return (['written', 'unwritten'] as const).map((resolve) => ({
      label: `$(warning) The batch in doubt ${resolve === 'written' ? 'is' : 'is not'} in ${destination}…`,
      act: () => this.change({ step, source }, { resolve }),
    }));
  }

  /** The question names the marks that would be lost, so those are read first. */
  private async change(
    { step, source }: Pick<Load, 'step' | 'source'>,
    edit: StateEdit,
    known?: StepMark[],
  ): Promise<void> {
    const all = known ?? (await this.request('Reading', { step, edit: { source } }));
    const before = all?.filter((mark) => mark.step === step && mark.node === source);
    const loads = this.loads.filter((load) => load.step === step && load.source === source);
    if (!before || !(await confirmEdit(this.subject, edit, before, loads))) return;
    const after = await this.request('Changing', { step, edit: { ...edit, source } });
    const lines = after?.map((mark) => `${routeText({ ...mark, source })}: ${markText(mark)}.`);
    if (lines) void vscode.window.showInformationMessage(asPlainText(lines.join(' ')));
  }

  private async request(
    verb: string,
    params: { step?: string; edit?: StateEdit } = {},
  ): Promise<StepMark[] | undefined> {
    const { uri } = this.document;
    const { spark, runs } = this.services;
    if (runs.stateOf(uri).busy) throw new Error(`${fileStem(uri.toString())} is running. Wait for it, or cancel it.`);
    const outcome = await withProgress(`${verb} the state of ${this.subject}`, (observer) =>
      spark.start('jobgraph/state', folderOf(uri), { ...this.prepared.request, ...params }, observer),
    );
    if (outcome.status === 'failed') void showFailure(outcome.error.message, { job: uri, failure: outcome.error });
    return outcome.status === 'succeeded' ? outcome.marks : undefined;
  }
}
