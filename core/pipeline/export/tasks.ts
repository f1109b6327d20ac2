/** A pipeline's steps as scripts that an orchestrator runs, with no Node and no journal. */
import type { Cluster } from '../../clusters/clusters';
import type { Script } from '../../codegen/script';
import { freshId } from '../../model/ids';
import type { Param } from '../../model/job';
import { isRunParam } from '../../model/run-params';
import { paramsFillingSecrets, secretAmong } from '../../params/secret-params';
import { PlainError } from '../../run/failure';
import { NEW_RESULT } from '../../run/result';
import { asText, type JsonObject } from '../../syntax/json';
import { listed } from '../../text/spelling';
import { compileStep } from '../compile-step';
import { runnableSteps } from '../model/for-each';
import { folderOf, writesTable, type LoadedStep } from '../model/load-step';
import { dependsOn } from '../model/order';
import type { Period, Pipeline } from '../model/pipeline';
import { paramsNeededBy } from '../model/step-params';
import { reprocessRefusal, sharedPeriodRefusal } from '../reprocess';
import { retriesOf } from '../retry/automatic-retry';
import { commitTagOf, retryRefusal } from '../retry/write-once';

export interface Task {
  /** Of letters, digits and `_`, and its own in any letter case. */
  id: string;
  step: LoadedStep;
  /** Where its relative paths start, from where the pipeline's do. */
  folder: string;
  /** The ids of the tasks that it waits for, without those that another of them waits for. */
  after: string[];
  /** The pipeline's parameters to which a run may give another value. */
  takes: string[];
  retries: number;
  script: Script;
  /** Undefined where the pipeline cannot be reprocessed. */
  reprocessScript: Script | undefined;
}

export interface ExportedTasks {
  /** Safe as a name in any orchestrator, and of a file. */
  id: string;
  tasks: Task[];
  params: Param[];
  reprocessRefusal: string | undefined;
  /** What the export does otherwise than `jobgraph run`. */
  notes: string[];
}

export interface ExportSource {
  /** For a pipeline that has none of its own. */
  name: string;
  pipeline: Pipeline;
  steps: LoadedStep[];
  clusterOf(step?: LoadedStep): Cluster;
  /** The relative path between two folders, each named from the pipeline's. */
  wayBetween(from: string, to: string): string;
}

/** An export's files by their paths, and what to tell of it. */
export interface Export {
  files: Record<string, string>;
  notes: string[];
}

const PERIOD_OF_THE_RUN: Period = { from: '{run_interval_start}', to: '{run_interval_end}' };

/** An orchestrator keeps no record of what a try wrote, so each counts as one that was lost. */
const LOST_ATTEMPT = { ...NEW_RESULT, status: 'interrupted' } as const;

export const plainName = (name: string): string =>
  name.normalize('NFKD').replace(/\p{M}/gu, '').replace(/\W+/g, '_').replace(/^_|_$/g, '').toLowerCase().slice(0, 80);

export function basePathOf({ profile }: Cluster): string | undefined {
  return profile.type === 'local' ? undefined : profile.base_path;
}

export function exportTasks(source: ExportSource, { standalone = false } = {}): ExportedTasks {
  const { pipeline, clusterOf } = source;
  const steps = runnableSteps(source.steps);
  if (steps.length === 0) throw new PlainError('job', 'There is no step to export. Add one.');
  const id = plainName(pipeline.name || source.name) || 'pipeline';
  const isSecret = secretAmong(steps.flatMap(({ job }) => (job ? paramsFillingSecrets(job.job) : [])));
  const params = pipeline.params.filter(({ name }) => !isSecret(name) && !isRunParam(name));
  const refusal = refusalOfReprocess(steps);
  const notes = notesOn(source, refusal);
  const ids: string[] = [];
  for (const step of steps) ids.push(freshId(plainName(step.id) || 'step', new Set(ids)));
  const waits = directDependencies(steps);

  const tasks = steps.map((step, at): Task => {
    // A script is committed or uploaded, with its values.
    const values = Object.fromEntries(Object.entries(valuesOf(step, source)).filter(([name]) => !isSecret(name)));
    const takes = params.map(({ name }) => name).filter((name) => !Object.hasOwn(step.instanceOf?.set ?? {}, name));
    const lacking = paramsNeededBy(step).find((name) => !Object.hasOwn(values, name) && !takes.includes(name));
    if (lacking) {
      const remedy = isSecret(lacking) ? 'Write ${env:NAME} in its place' : 'Declare it in the pipeline’s "params"';
      throw new PlainError('job', `${step.id}: no run could give the parameter "${lacking}". ${remedy}.`);
    }
    const unsafeRetry = step.job && retryRefusal(step.job.job, LOST_ATTEMPT);
    if (unsafeRetry) notes.push(`${step.id} will refuse a second try. ${unsafeRetry}`);
    const ownFolder = folderOf(asText(step.values.job ?? step.values.notebook));
    const folder = basePathOf(clusterOf()) ? '.' : source.wayBetween('.', ownFolder);
    const compile = (period: Period | undefined): Script =>
      compileStep(step, {
        pipeline: withDefaults(pipeline, values),
        folder: source.wayBetween(folder, '.'),
        params: values,
        commitTag: commitTagOf('{run_id}', id, ids[at] ?? ''),
        period,
        earlier: undefined,
        options: { standalone },
        exported: { retryRefusal: period ? undefined : unsafeRetry },
      }).script;
    return {
      id: ids[at] ?? '',
      step,
      folder,
      after: (waits[at] ?? []).map((earlier) => ids[earlier] ?? ''),
      takes,
      retries: unsafeRetry ? 0 : retriesOf(step),
      script: compile(undefined),
      reprocessScript: refusal ? undefined : compile(PERIOD_OF_THE_RUN),
    };
  });
  return { id, tasks, params, reprocessRefusal: refusal, notes };
}

function valuesOf(step: LoadedStep, { pipeline, clusterOf }: ExportSource): JsonObject {
  const defaults = pipeline.params.flatMap(({ name, default: value }) => (value === undefined ? [] : [[name, value]]));
  return {
    ...Object.fromEntries(defaults),
    ...clusterOf(step).profile.params,
    ...step.params,
    ...step.instanceOf?.set,
  };
}

/** A step's values become its script's defaults. */
function withDefaults(pipeline: Pipeline, values: JsonObject): Pipeline {
  const declared = new Map(pipeline.params.map((param) => [param.name, param]));
  const params = [...new Set([...declared.keys(), ...Object.keys(values)])].map((name): Param => ({
    name,
    type: undefined,
    description: '',
    ...declared.get(name),
    default: values[name],
  }));
  return { ...pipeline, params };
}

function refusalOfReprocess(steps: LoadedStep[]): string | undefined {
  const unsafe = steps.find(reprocessRefusal);
  return unsafe ? `${unsafe.id} cannot be reprocessed safely. ${reprocessRefusal(unsafe)}` : sharedPeriodRefusal(steps);
}

function notesOn({ steps, clusterOf }: ExportSource, refusal: string | undefined): string[] {
  const clusters = [clusterOf(), ...steps.map(clusterOf)];
  if (new Set(clusters.map(basePathOf)).size > 1) {
    const cause = 'The steps’ clusters have different base paths, and an export has one.';
    throw new PlainError('config', `${cause} Give them the same, or split the pipeline.`);
  }
  const custom = clusters.filter(
    ({ profile: { type, params, ...rest } }) => type !== 'local' || Object.keys(rest).length,
  );
  const names = [...new Set(custom.map(({ name }) => name))];
  return [
    names.length > 0 && `Of the cluster ${listed(names, 'and')}, only "params" and "base_path" are exported.`,
    refusal && `No period can be backfilled: ${refusal}`,
  ].filter((note) => typeof note === 'string');
}

/** Two sets of one step may, and must not run at once. */
const sharesTable = (step: LoadedStep, other: LoadedStep): boolean =>
  step.writes.some(({ table }) => writesTable(other, table));

/** By the steps' places. */
function directDependencies(steps: readonly LoadedStep[]): number[][] {
  const ancestors: Set<number>[] = [];
  return steps.map((step, at) => {
    const [direct, all] = [[] as number[], new Set<number>()];
    for (const [earlier, other] of [...steps.slice(0, at).entries()].reverse()) {
      if (all.has(earlier) || !(dependsOn(step, other) || sharesTable(step, other))) continue;
      direct.unshift(earlier);
      for (const each of [earlier, ...(ancestors[earlier] ?? [])]) all.add(each);
    }
    ancestors.push(all);
    return direct;
  });
}
