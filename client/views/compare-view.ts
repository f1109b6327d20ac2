import path from 'node:path';
import * as vscode from 'vscode';
import { revealNotice } from '../../core/protocol/canvas';
import {
  cancelRowsRequest,
  COMPARE_VIEW,
  compareRowsRequest,
  comparisonRequest,
  openComparedRequest,
  pickRefRequest,
  rowsActivityNotice,
  type RowsAnswer,
} from '../../core/protocol/views';
import type { RunUpdate } from '../../core/run/result';
import type { Canvases } from '../canvas/canvas';
import { paramsText, type Launcher } from '../run/launcher';
import { showFailure } from '../spark/remedies';
import { activityIn, type Spark } from '../spark/spark';
import { folderOf, jobName } from '../workbench/active-files';
import { pickRef } from './pick-ref';
import { ViewPanel } from './view-panel';

const REFRESH_MS = 250;
const SAMPLE_ROWS = 20;
const CANCELLED: RowsAnswer = { outcome: { status: 'cancelled' }, basis: '' };

export interface CompareServices {
  spark: Pick<Spark, 'start'>;
  launcher: Pick<Launcher, 'prepare'>;
  canvases: Canvases;
}

/** The tab in which one job stands against a git ref. It follows the job's edits. */
export class CompareView extends ViewPanel {
  private ref = '';
  private running: vscode.CancellationTokenSource | undefined;

  constructor(
    extension: vscode.Uri,
    private readonly services: CompareServices,
    private readonly job: vscode.Uri,
  ) {
    super(extension, COMPARE_VIEW, jobName(job), REFRESH_MS);
    const { spark, canvases } = services;
    this.requests.handle(comparisonRequest, async () => {
      const { ref } = this;
      const outcome = await spark.start('jobgraph/diff', folderOf(job), { uri: job.toString(), ref, unmasked: true });
      return { name: path.posix.basename(job.path), ref, outcome };
    });
    this.requests.handle(compareRowsRequest, ({ keys, force }) => this.compareRows(keys, force));
    this.requests.handle(cancelRowsRequest, () => this.running?.cancel());
    this.requests.handle(pickRefRequest, async () => this.show((await pickRef(spark, job)) ?? this.ref));
    this.requests.handle(openComparedRequest, async ({ node }) =>
      (await canvases.open(job)).notify(revealNotice, { node }),
    );
    // The job's includes and its Python; and git's journal, which every commit and checkout writes.
    this.watch('{**/*.json,**/*.py,**/.git/logs/HEAD}', () => this.refresh());
    this.subscriptions.push(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.toString() === job.toString()) this.refresh();
      }),
      { dispose: () => this.running?.cancel() },
    );
  }

  show(ref: string): void {
    if (ref !== this.ref) this.running?.cancel();
    this.ref = ref;
    this.panel.title = `${jobName(this.job)} ↔ ${ref}`;
    this.panel.reveal();
    this.refresh();
  }

  private async compareRows(keys: Record<string, string[]>, force: boolean): Promise<RowsAnswer> {
    const { spark, launcher } = this.services;
    this.running?.cancel();
    const { token } = (this.running = new vscode.CancellationTokenSource());
    const prepared = await launcher.prepare(await vscode.workspace.openTextDocument(this.job));
    if (!prepared) return CANCELLED;
    const onUpdates = (updates: RunUpdate[]): void => {
      const activity = activityIn(updates);
      if (activity !== undefined && !token.isCancellationRequested) this.notify(rowsActivityNotice, { activity });
    };
    const request = { ...prepared.request, ref: this.ref, force, unmasked: true, data: { keys, samples: SAMPLE_ROWS } };
    try {
      const outcome = await spark.start('jobgraph/diff', folderOf(this.job), request, { token, onUpdates });
      // These have remedies outside the job.
      if (outcome.status === 'failed' && ['setup', 'secret', 'cluster'].includes(outcome.error.kind))
        void showFailure(outcome.error.message, { job: this.job, failure: outcome.error });
      return { outcome, basis: `on ${request.cluster}${paramsText(prepared.shownParams)}` };
    } catch (error) {
      if (error instanceof vscode.CancellationError) return CANCELLED;
      throw error;
    }
  }
}
