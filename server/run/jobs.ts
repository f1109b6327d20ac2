import { URI } from 'vscode-uri';
import type { ComparisonOutcome } from '../../core/diff/comparison';
import type { Access, JobParams, SparkRequests } from '../../core/protocol/run';
import type { RunFailure } from '../../core/run/failure';
import type { StateOutcome } from '../../core/run/load-state';
import type { PreviewOutcome } from '../../core/run/preview';
import type { RunRecord } from '../../core/run/record';
import type { Outcome } from '../../core/run/sessions';
import { counted } from '../../core/run/wording';
import type { SuggestOutcome } from '../../core/suggest/suggest-rules';
import type { TraceOutcome } from '../../core/trace/trace';
import type { JobRequest } from '../../runner/jobs/prepare';
import type { Runner } from '../../runner/runner';
import type { Observer } from '../../runner/system/observer';
import type { ServerContext } from '../documents/context';

type Params<Method extends keyof SparkRequests> = SparkRequests[Method]['params'] & Access;

/** Sends the editor's text of a job to Spark, and brings errors and columns back to the editor. */
export class Jobs {
  /** The node whose preview gave the error that a document shows. */
  private readonly failedPreviews = new Map<string, string>();

  constructor(
    private readonly context: ServerContext,
    private readonly runner: Runner,
  ) {}

  async run(params: Params<'jobgraph/run'> & Pick<JobRequest, 'params'>, observer: Observer): Promise<RunRecord> {
    const [request, { check, fullRefresh }] = [await this.requestFor(params), params];
    this.show(params.uri, undefined);
    const record = await this.runner.run({ ...request, check, fullRefresh, samples: true }, observer);
    if (record.status === 'failed') this.show(params.uri, record.error ?? undefined);
    this.context.learnedSchemasChanged(params.uri);
    return record;
  }

  async preview(params: Params<'jobgraph/preview'>, observer: Observer): Promise<PreviewOutcome> {
    const { uri, node, limit, sample, whole } = params;
    const outcome = await this.runner.preview(
      { ...(await this.requestFor(params)), node, limit, sample, whole },
      observer,
    );
    if (outcome.status === 'failed' && outcome.error.kind === 'job') {
      this.show(uri, outcome.error);
      this.failedPreviews.set(uri, node);
    }
    // A few good rows do not disprove the error of a whole run, or of another node.
    if (outcome.status === 'succeeded' && this.failedPreviews.get(uri) === node) this.show(uri, undefined);
    this.context.learnedSchemasChanged(uri);
    return outcome;
  }

  /** Also of a pipeline. */
  async state(params: Params<'jobgraph/state'>, observer: Observer): Promise<StateOutcome> {
    return this.runner.state({ ...(await this.requestFor(params)), edit: params.edit, step: params.step }, observer);
  }

  async trace({ where, from, ...params }: Params<'jobgraph/trace'>, observer: Observer): Promise<TraceOutcome> {
    return this.runner.trace({ ...(await this.requestFor(params)), where, from }, observer);
  }

  async suggest({ node, ...params }: Params<'jobgraph/suggest'>, observer: Observer): Promise<SuggestOutcome> {
    return this.runner.suggest({ ...(await this.requestFor(params)), node }, observer);
  }

  async learnColumns(params: Params<'jobgraph/learnColumns'>, observer: Observer): Promise<Outcome> {
    const { schemas, error } = await this.runner.learnSchemas(await this.requestFor(params), observer);
    this.context.learnedSchemasChanged(params.uri);
    if (observer.signal?.aborted) return { status: 'cancelled' };
    if (!error) return { status: 'succeeded', message: `Learned the columns of ${counted(schemas.size, 'node')}.` };
    this.show(params.uri, error);
    return { status: 'failed', error };
  }

  async compare(params: Params<'jobgraph/diff'>, observer: Observer): Promise<ComparisonOutcome> {
    const { ref, data, unmasked } = params;
    return this.runner.compare({ ...(await this.requestFor(params)), ref, data, unmasked }, observer);
  }

  private async requestFor({
    uri,
    cluster,
    paramTexts,
    params,
    force,
    secrets,
  }: JobParams & Access & Pick<JobRequest, 'params'>): Promise<JobRequest> {
    // What a missing file means is for the runner to say.
    const text = await this.context.textOf(uri).catch(() => undefined);
    return { file: fileOf(uri), text, cluster, paramTexts, params, force, secrets };
  }

  /** Lint's errors show already, and a cluster's faults are not the file's. */
  private show(uri: string, failure: RunFailure | undefined): void {
    this.failedPreviews.delete(uri);
    this.context.showRunFailure(uri, failure?.kind === 'job' ? failure : undefined);
  }
}

export function fileOf(uri: string): string {
  const { scheme, fsPath } = URI.parse(uri);
  if (scheme !== 'file')
    throw new Error('Only a job on disk can run, since its paths start at its folder. Save it first.');
  return fsPath;
}
