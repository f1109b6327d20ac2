/** Everything that can refuse a pipeline's run before its first step. */
import path from 'node:path';
import { pickCluster, type Cluster } from '../../core/clusters/clusters';
import { asText } from '../../core/syntax/json';
import { blockingProblems } from '../../core/diagnostics/framework/problem';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { LAYERS } from '../../core/pipeline/model/fields';
import type { LoadedStep } from '../../core/pipeline/model/load-step';
import type { Period, Pipeline } from '../../core/pipeline/model/pipeline';
import { periodFault, reprocessRefusal } from '../../core/pipeline/reprocess';
import { retryRefusal } from '../../core/pipeline/retry';
import { paramsNeededBy, pipelineParamNames } from '../../core/pipeline/model/step-params';
import { PlainError } from '../../core/run/failure';
import { refuseUnknownParams } from '../../core/params/job-params';
import type { ParamValues, RunRecord, StepRecord } from '../../core/run/record';
import { HIDDEN } from '../../core/params/secret-params';
import { findClusters } from '../config/find-clusters';
import { diskFiles } from '../system/disk-files';
import { lastPipelineRun } from '../history/history';
import { refuseProblems, type JobRequest } from '../jobs/prepare';
import { readDocumentText } from '../system/read-text';

export interface PipelineRequest extends JobRequest {
  /** Runs this layer alone. */
  layer?: string;
  /** Reprocesses these days. */
  period?: Period;
  /** Goes on with the pipeline's last run, from the steps that did not succeed. */
  retry?: boolean;
}

export interface PlannedStep {
  step: LoadedStep;
  cluster: Cluster;
  params: ParamValues;
  paramTexts: Record<string, string>;
  /** Its last attempt, where it had one. */
  earlier: StepRecord | undefined;
}

export interface PlannedRun {
  pipeline: Pipeline;
  steps: PlannedStep[];
  period: Period | undefined;
  /** What the run was given, for its record. */
  params: ParamValues;
  typedParams: string[];
  retried: RunRecord | undefined;
}

export async function planRun(file: string, request: PipelineRequest): Promise<PlannedRun> {
  const folder = path.dirname(file);
  const text =
    request.text ?? (await readDocumentText(file).catch(() => refuse(`${file} cannot be read. Check the path.`)));
  const clusters = await findClusters(folder);
  const linted = await lintPipeline(text, diskFiles(folder), clusters);
  const { pipeline } = linted.document;
  const retried = await retriedRun(file, request);
  const chosen = chooseSteps(linted.steps, request.layer, retried);
  const isForced = (id: string | undefined): boolean =>
    blockingProblems(linted.steps.find((step) => step.id === id)?.job?.problems ?? [], request).length === 0;
  refuseProblems(
    linted,
    linted.problems.filter(({ code, node }) => code !== 'broken-job' || !isForced(node)),
    request.force,
  );
  if (chosen.length === 0) refuse(`There is no step to run${request.layer ? ` in ${request.layer}` : ''}. Add one.`);

  const kept = Object.entries(retried?.params ?? {}).filter(([, value]) => !JSON.stringify(value).includes(HIDDEN));
  const interval = request.period && { run_interval_start: request.period.from, run_interval_end: request.period.to };
  const given: ParamValues = { ...Object.fromEntries(kept), ...request.params, ...interval };
  const [from, to] = [asText(given.run_interval_start), asText(given.run_interval_end)];
  const period = (request.period ?? (from || to)) ? { from, to } : undefined;
  const fault = period && periodFault(period);
  if (fault) refuse(fault);

  const typedBefore = kept.filter(
    ([name]) => retried?.typedParams?.includes(name) && !(name in (request.params ?? {})),
  );
  const texts = {
    ...Object.fromEntries(typedBefore.map(([name, text]) => [name, String(text)])),
    ...request.paramTexts,
  };
  refuseUnknownParams(Object.keys(texts), pipelineParamNames(pipeline, linted.steps));
  const defaults = pipeline.params.flatMap(({ name, default: value }) => (value === undefined ? [] : [[name, value]]));
  const steps = chosen.map((step): PlannedStep => {
    const cluster = pickCluster(clusters, step.cluster ?? request.cluster ?? retried?.cluster ?? pipeline.cluster);
    const params = {
      ...Object.fromEntries(defaults),
      ...cluster.profile.params,
      ...step.params,
      ...given,
      ...texts,
    } as ParamValues;
    const earlier = retried?.steps.find(
      ({ id, status, sparkVersion }) => id === step.id && (status !== 'skipped' || sparkVersion),
    );
    const lacking = paramsNeededBy(step).find((name) => !Object.hasOwn(params, name));
    const refusal =
      (lacking && `The parameter "${lacking}" has no value. Give it one, or declare a default.`) ??
      (period
        ? prefixed('It cannot be reprocessed safely.', reprocessRefusal(step))
        : step.job && retryRefusal(step.job.job, earlier));
    if (refusal) throw new PlainError('job', refusal, { node: step.id, location: { node: step.id, path: [] } });
    return { step, cluster, params, paramTexts: texts, earlier };
  });
  return { pipeline, steps, period, params: { ...given, ...texts }, typedParams: Object.keys(texts), retried };
}

async function retriedRun(file: string, { retry, layer, period }: PipelineRequest): Promise<RunRecord | undefined> {
  if (!retry) return undefined;
  if (layer ?? period) refuse('A retry keeps the layer and the period of its run. Leave them out.');
  const last = await lastPipelineRun(file);
  if (!last) return refuse('The pipeline has no run to retry. Run it.');
  return last.status === 'succeeded'
    ? refuse('The pipeline’s last run succeeded, so there is nothing to retry.')
    : last;
}

function chooseSteps(steps: LoadedStep[], layer: string | undefined, retried: RunRecord | undefined): LoadedStep[] {
  if (retried)
    return steps.filter((step) => retried.steps.some(({ id, status }) => id === step.id && status !== 'succeeded'));
  if (layer === undefined) return steps;
  if (!LAYERS.some((name) => name === layer.toLowerCase()))
    refuse(`There is no layer "${layer}". Choose one of ${LAYERS.join(', ')}.`);
  return steps.filter((step) => step.layer === layer.toLowerCase());
}

const prefixed = (lead: string, reason: string | undefined): string | undefined => reason && `${lead} ${reason}`;

function refuse(message: string): never {
  throw new PlainError('job', message);
}
