/** Everything that can refuse a pipeline's run before its first step. */
import path from 'node:path';
import { pickCluster, type Cluster } from '../../core/clusters/clusters';
import { asText } from '../../core/syntax/json';
import { refreshRefusal } from '../../core/pipeline/full-refresh';
import { lintPipeline, weighedProblems } from '../../core/pipeline/lint-pipeline';
import { LAYERS } from '../../core/pipeline/model/fields';
import { runnableSteps } from '../../core/pipeline/model/for-each';
import { writtenId, type LoadedStep } from '../../core/pipeline/model/load-step';
import { tablesHomeOf, type Period, type Pipeline } from '../../core/pipeline/model/pipeline';
import { periodFault, reprocessRefusal, sharedPeriodRefusal } from '../../core/pipeline/reprocess';
import { planRetry, type RetryPlan } from '../../core/pipeline/retry/plan-retry';
import { provenanceOf, type Provenance } from '../../core/pipeline/retry/provenance';
import { unfinishedRun } from '../../core/pipeline/retry/unfinished-run';
import { retryRefusal } from '../../core/pipeline/retry/write-once';
import { paramsNeededBy, pipelineParamNames } from '../../core/pipeline/model/step-params';
import { PlainError } from '../../core/run/failure';
import { refuseUnknownParams } from '../../core/params/job-params';
import type { ParamValues, RunRecord, StepRecord } from '../../core/run/record';
import { HIDDEN, paramsFillingSecrets, secretAmong } from '../../core/params/secret-params';
import { findClusters } from '../config/find-clusters';
import { diskFiles } from '../system/disk-files';
import { runsOf } from '../history/history';
import { refuseProblems, type JobRequest } from '../jobs/prepare';
import { readDocumentText } from '../system/read-text';

export interface PipelineRequest extends JobRequest {
  /** Runs this layer alone. */
  layer?: string;
  /** Reprocesses these days. */
  period?: Period;
  /** Rebuilds what its incremental sources feed. */
  fullRefresh?: boolean;
  /** Finishes the pipeline's unfinished run. It keeps that run's values, but for those that are given again. */
  retry?: boolean;
  /** The parameters for which a retry takes this request's word, even where that is to leave them their defaults. */
  restated?: string[];
  /** Posts the pipeline's alerts, as for a run that nobody watches. */
  alerts?: boolean;
  /** When its schedule asked for it. */
  dueAt?: Date;
}

export interface PlannedStep {
  step: LoadedStep;
  cluster: Cluster;
  params: ParamValues;
  paramTexts: Record<string, string>;
  provenance: Provenance;
  /** Its last attempt, where it had one. */
  earlier: StepRecord | undefined;
}

export interface PlannedRun {
  pipeline: Pipeline;
  layers: string[];
  /** Those that are to run. */
  steps: PlannedStep[];
  period: Period | undefined;
  fullRefresh: boolean | undefined;
  /** For its record: the cluster of the steps that name none, the values that it was given, and the others. */
  cluster: string;
  params: ParamValues;
  typedParams: string[];
  defaults: ParamValues;
  isSecret(name: string): boolean;
  retry: (RetryPlan<PlannedStep> & { run: RunRecord }) | undefined;
}

export async function planRun(file: string, request: PipelineRequest): Promise<PlannedRun> {
  const folder = path.dirname(file);
  const text =
    request.text ?? (await readDocumentText(file).catch(() => refuse(`${file} cannot be read. Check the path.`)));
  const clusters = await findClusters(folder);
  const linted = await lintPipeline(text, diskFiles(folder), clusters);
  const { pipeline } = linted.document;
  const retried = await retriedRun(file, request);
  const asked = layersOf(request.layer);
  // The schedule says when to run, which is settled by now, and no alert may stand in a run's way.
  refuseProblems(linted, weighedProblems(linted, ['schedule', 'alerts'], request.force), request.force);

  const { given, texts, period } = valuesOf(request, retried);
  refuseUnknownParams(Object.keys(request.paramTexts ?? {}), pipelineParamNames(pipeline, linted.steps));
  const isSecret = secretAmong(linted.steps.flatMap(({ job }) => (job ? paramsFillingSecrets(job.job) : [])));
  const declared = pipeline.params.flatMap(({ name, default: value }) => (value === undefined ? [] : [[name, value]]));
  const defaultsOn = ({ profile }: Cluster): ParamValues => ({ ...Object.fromEntries(declared), ...profile.params });
  const clusterOf = (step?: LoadedStep): Cluster =>
    pickCluster(clusters, step?.cluster ?? request.cluster ?? retried?.cluster ?? pipeline.cluster);
  const all = runnableSteps(linted.steps).map((step): PlannedStep => {
    const cluster = clusterOf(step);
    // One value for every set would run them all alike.
    const set = step.instanceOf?.set ?? {};
    const params = { ...defaultsOn(cluster), ...step.params, ...given, ...texts, ...set } as ParamValues;
    const paramTexts = Object.fromEntries(Object.entries(texts).filter(([name]) => !Object.hasOwn(set, name)));
    const roots = [tablesHomeOf(pipeline), (cluster.profile.type !== 'local' && cluster.profile.base_path) || ''];
    const provenance = provenanceOf(step, { params, isSecret, roots, period });
    return { step, cluster, params, paramTexts, provenance, earlier: undefined };
  });

  const retry = retried && { ...planRetry(all, retried), run: retried };
  const layers = retry?.layers ?? asked;
  const chosen = all.filter(({ step }) => layers.includes(step.layer));
  if (chosen.length === 0) refuse(`There is no step to run${layers.length === 1 ? ` in ${layers[0]}` : ''}. Add one.`);
  const steps =
    retry?.steps
      .filter(({ isDone }) => !isDone)
      .map(({ current, earlier, hasRun }) => ({ ...current, earlier: hasRun ? earlier : undefined })) ?? chosen;
  for (const planned of steps) refuseStep(planned, period);
  if (request.fullRefresh) refuseRefresh(runnableSteps(linted.steps), layers, period);
  const fullRefresh = retried?.fullRefresh ?? request.fullRefresh;
  const shared =
    period &&
    sharedPeriodRefusal(
      all.map(({ step }) => step),
      (step) => layers.includes(step.layer),
    );
  if (shared) refuse(shared);

  const [cluster, params] = [clusterOf(), { ...given, ...texts }];
  const isLeftOut = (name: string): boolean =>
    !Object.hasOwn(params, name) && pipeline.params.some((param) => param.name === name);
  const defaults = Object.fromEntries(Object.entries(defaultsOn(cluster)).filter(([name]) => isLeftOut(name)));
  const heading = { cluster: cluster.name, params, typedParams: Object.keys(texts), defaults };
  return { ...heading, pipeline, layers, steps, period, fullRefresh, isSecret, retry };
}

/** A retry's own values lie over those of its run. The history holds no secrets, so those must be given again. */
function valuesOf(
  request: PipelineRequest,
  retried: RunRecord | undefined,
): { given: ParamValues; texts: Record<string, string>; period: Period | undefined } {
  const kept = Object.entries(retried?.params ?? {}).filter(
    ([name, value]) => !request.restated?.includes(name) && !JSON.stringify(value).includes(HIDDEN),
  );
  const interval = request.period && { run_interval_start: request.period.from, run_interval_end: request.period.to };
  const given: ParamValues = { ...Object.fromEntries(kept), ...request.params, ...interval };
  const [from, to] = [asText(given.run_interval_start), asText(given.run_interval_end)];
  const period = (request.period ?? (from || to)) ? { from, to } : undefined;
  const fault = period && periodFault(period);
  if (fault) refuse(fault);
  const typedBefore = kept.filter(
    ([name]) => retried?.typedParams?.includes(name) && !(name in (request.params ?? {})),
  );
  const texts = Object.fromEntries(typedBefore.map(([name, text]) => [name, String(text)]));
  return { given, texts: { ...texts, ...request.paramTexts }, period };
}

function refuseStep(planned: PlannedStep, period: Period | undefined): void {
  const [refusal, node] = [stepRefusal(planned, period), planned.step.id];
  if (refusal) throw new PlainError('job', refusal, { node, location: { node: writtenId(planned.step), path: [] } });
}

/** Why the step may not run now, if it may not. */
export function stepRefusal({ step, params, earlier }: PlannedStep, period: Period | undefined): string | undefined {
  const lacking = paramsNeededBy(step).find((name) => !Object.hasOwn(params, name));
  return (
    (lacking && `The parameter "${lacking}" has no value. Give it one, or declare a default.`) ??
    (period
      ? prefixed('It cannot be reprocessed safely.', reprocessRefusal(step))
      : step.job && retryRefusal(step.job.job, earlier))
  );
}

function refuseRefresh(all: LoadedStep[], layers: string[], period: Period | undefined): void {
  if (period) refuse('A full refresh rebuilds every day, and a reprocess only some. Choose one of the two.');
  const isChosen = ({ layer }: LoadedStep): boolean => layers.includes(layer);
  const refusal = refreshRefusal(
    all.filter(isChosen),
    all.filter((step) => !isChosen(step)),
  );
  if (refusal) refuse(refusal);
}

async function retriedRun(file: string, request: PipelineRequest): Promise<RunRecord | undefined> {
  const { retry, layer, period, fullRefresh } = request;
  if (!retry) return undefined;
  if (fullRefresh) refuse('A retry is a full refresh only if its run was one. Leave one of the two out.');
  if (layer ?? period) refuse('A retry keeps the layer and the period of its run. Leave them out.');
  const runs = await runsOf(file);
  if (!runs.some(({ steps }) => steps.length > 0)) refuse('The pipeline has no run to retry. Run it.');
  return unfinishedRun(runs) ?? refuse('The pipeline’s last run succeeded, so there is nothing to retry.');
}

function layersOf(layer: string | undefined): string[] {
  if (layer === undefined) return [...LAYERS];
  if (!LAYERS.some((name) => name === layer.toLowerCase()))
    refuse(`There is no layer "${layer}". Choose one of ${LAYERS.join(', ')}.`);
  return [layer.toLowerCase()];
}

const prefixed = (lead: string, reason: string | undefined): string | undefined => reason && `${lead} ${reason}`;

function refuse(message: string): never {
  throw new PlainError('job', message);
}
