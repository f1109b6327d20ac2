import * as vscode from 'vscode';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import { parseJob } from '../../core/model/job';
import { fileStem } from '../../core/protocol/canvas';
import { SHOWN_LOG_LINES, type RunState, type ShownRun } from '../../core/protocol/run-canvas';
import type { RunRecord } from '../../core/run/record';
import { NEW_RESULT, withUpdate, type RunUpdate } from '../../core/run/result';
import { folderOf, jobName } from '../workbench/active-files';
import { activityIn, type TaskObserver, type Spark } from '../spark/spark';

export interface RunSpec {
  cluster: string;
  paramTexts: Record<string, string>;
  /** The same with the secrets hidden. */
  shownParams: Record<string, string>;
  check: boolean;
  force: boolean;
  fullRefresh?: boolean;
}

interface LiveRun {
  shown: ShownRun;
  cancellation: vscode.CancellationTokenSource;
}

/** Each job's run in progress, and the run that its canvas shows. They outlive the canvas. */
export class JobRuns {
  private readonly live = new Map<string, LiveRun>();
  private readonly ended = new Map<string, ShownRun>();
  private readonly unfinished = new Map<string, RunRecord>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();

  readonly onDidChange = this.changed.event;

  constructor(private readonly spark: Spark) {}

  stateOf(job: vscode.Uri): RunState {
    const live = this.live.get(job.toString());
    const run = live ? undefined : this.unfinished.get(job.toString());
    return {
      busy: live !== undefined,
      shown: this.ended.get(job.toString()) ?? live?.shown,
      unfinished: run && { id: run.id, status: run.status, startedAt: run.startedAt },
    };
  }

  /** Asks the history for an unfinished run, which shows once: if none is shown, or in place of an older one. */
  async findUnfinished(file: vscode.Uri, { showsNewer = false } = {}): Promise<RunRecord | undefined> {
    const uri = file.toString();
    const found = (await this.spark.ask('jobgraph/unfinishedRun', { file: file.fsPath })) ?? undefined;
    if (this.live.has(uri)) return undefined;
    const known = this.unfinished.get(uri);
    if (found && found.status !== 'running') this.unfinished.set(uri, found);
    else this.unfinished.delete(uri);
    this.changed.fire(file);
    const isNews = this.unfinished.has(uri) && (known?.id !== found?.id || known?.retriedAt !== found?.retriedAt);
    const shown = this.ended.get(uri)?.record;
    const isNewer = found && (shown?.endedAt ?? '') < (found.retriedAt ?? found.startedAt);
    if (found && isNews && (!shown || (showsNewer && isNewer))) await this.reopen(found);
    return found;
  }

  get running(): vscode.Uri[] {
    return [...this.live.keys()].map((uri) => vscode.Uri.parse(uri));
  }

  async run(
    document: vscode.TextDocument,
    { shownParams, ...spec }: RunSpec,
    observer: TaskObserver = {},
  ): Promise<RunRecord> {
    const { uri } = document;
    const { job } = parseJob(document.getText());
    const { cluster, check, fullRefresh } = spec;
    const begun = begunRun(
      uri,
      { kind: check ? 'check' : 'run', name: job.name || jobName(uri), cluster, fullRefresh },
      shownParams,
    );
    const start = (own: TaskObserver): Promise<RunRecord> =>
      this.spark.start('jobgraph/run', folderOf(uri), { uri: uri.toString(), ...spec }, own);
    return this.track(
      uri,
      { ...begun, record: { ...begun.record, fingerprints: [...fingerprints(job)] } },
      start,
      observer,
    );
  }

  /** Keeps the run of a job or a pipeline from its start to its end. */
  async track(
    file: vscode.Uri,
    begun: ShownRun,
    start: (observer: Required<TaskObserver>) => Promise<RunRecord>,
    observer: TaskObserver = {},
  ): Promise<RunRecord> {
    const uri = file.toString();
    // A second click must not append the same rows twice.
    if (this.live.has(uri)) throw new Error(`${fileStem(uri)} is running already. Wait for it, or cancel it.`);
    const run = { shown: begun, cancellation: new vscode.CancellationTokenSource() };
    const cancelling = observer.token?.onCancellationRequested(() => this.cancel(file));
    const onUpdates = (updates: RunUpdate[]): void => {
      run.shown = withUpdates(run, updates);
      this.changed.fire(file);
      observer.onUpdates?.(updates);
    };
    this.live.set(uri, run);
    this.show(file, undefined);
    const record = await start({ token: run.cancellation.token, onUpdates }).catch((error: Error) =>
      lostRun(run.shown.record, error),
    );
    cancelling?.dispose();
    this.live.delete(uri);
    this.unfinished.delete(uri);
    this.show(file, { ...run.shown, record, activity: '' });
    await this.findUnfinished(file).catch(() => undefined);
    return record;
  }

  /** A pipeline's run reports its whole record at each step. Its id stays empty until it has ended. */
  replaceRecord(file: vscode.Uri, record: RunRecord): void {
    const run = this.live.get(file.toString());
    if (!run) return;
    run.shown = { ...run.shown, record: { ...record, id: '' } };
    this.changed.fire(file);
  }

  cancel(job: vscode.Uri): void {
    const run = this.live.get(job.toString());
    if (!run) return;
    run.cancellation.cancel();
    run.shown = withUpdates(run, []);
    this.changed.fire(job);
  }

  /** Shows a run from the history. */
  async reopen(record: RunRecord): Promise<void> {
    const job = vscode.Uri.file(record.file);
    if (record.status === 'running' && this.live.has(job.toString())) return this.show(job, undefined);
    const { text } = await this.spark.ask('jobgraph/runLog', { stateFolder: record.stateFolder, id: record.id });
    const log = text.split('\n').filter(Boolean).slice(-SHOWN_LOG_LINES);
    this.show(job, { record, activity: 'It was started elsewhere. Open it again to see how far it has come.', log });
  }

  /** With no run given, the one in progress shows, if there is one. */
  show(job: vscode.Uri, run: ShownRun | undefined): void {
    if (run) this.ended.set(job.toString(), run);
    else this.ended.delete(job.toString());
    this.changed.fire(job);
  }
}

export function begunRun(
  file: vscode.Uri,
  heading: Pick<RunRecord, 'kind' | 'name' | 'cluster' | 'fullRefresh'>,
  shownParams: Record<string, string>,
): ShownRun {
  const record: RunRecord = {
    ...NEW_RESULT,
    ...heading,
    id: '',
    file: file.fsPath,
    stateFolder: '',
    params: shownParams,
    startedAt: new Date().toISOString(),
    endedAt: null,
    cost: null,
    warning: null,
    steps: [],
  };
  return { record, activity: heading.kind === 'pipeline' ? 'Checking the pipeline' : 'Compiling the job', log: [] };
}

function withUpdates({ shown, cancellation }: LiveRun, updates: RunUpdate[]): ShownRun {
  const lines = updates.flatMap((update) =>
    update.type === 'log' ? [update.text] : update.type === 'phase' ? [update.message] : [],
  );
  return {
    ...shown,
    // The run is not over until its cluster has stopped.
    record: updates.filter(({ type }) => type !== 'finished').reduce(withUpdate, shown.record),
    activity: cancellation.token.isCancellationRequested ? 'Cancelling' : (activityIn(updates) ?? shown.activity),
    log: [...shown.log, ...lines].slice(-SHOWN_LOG_LINES),
  };
}

/** The server gave no answer, so what it had reported until then is all that is known. */
function lostRun(record: RunRecord, error: Error): RunRecord {
  const endedAt = new Date().toISOString();
  if (error instanceof vscode.CancellationError) return { ...record, endedAt, status: 'cancelled' };
  const message = `The language server gave no result (${error.message}). Check the destinations before you run again.`;
  return { ...record, endedAt, status: 'unknown', error: { kind: 'job', message } };
}
