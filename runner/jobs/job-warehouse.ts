import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE } from '../../core/clusters/config';
import type { Job } from '../../core/model/job';
import { asText } from '../../core/syntax/json';
import type { PipelineEnvironment } from '../../core/pipeline/compile-step';
import { jobUse } from '../../core/pipeline/model/load-step';
import {
  parsePipeline,
  PIPELINE_SUFFIX,
  tablesHomeOf,
  warehouseTable,
  type Pipeline,
  type Step,
} from '../../core/pipeline/model/pipeline';
import { isRunParam } from '../../core/model/run-params';
import { PlainError } from '../../core/run/failure';
import { paramNamesOf } from '../../core/params/job-params';
import type { ParamValues } from '../../core/run/record';
import { findFiles, foldersUpFrom } from '../system/find-files';
import { stateFolderOf } from '../history/state-folder';
import { readDocumentText } from '../system/read-text';

const SEARCHED_FOLDERS = 500;
const FOLDERS_ABOVE = 2;

/** Where a job names a warehouse's tables or a run's parameters: the pipeline that has it as a step, if one does. */
export async function warehouseOf(
  file: string,
  job: Job,
): Promise<(PipelineEnvironment & { params: ParamValues }) | undefined> {
  const { reads, writes } = jobUse(job);
  const namesTables = job.nodes.some(({ values }) => warehouseTable(asText(values.path).replace(/\{\w+\}/g, 'x')));
  const names = paramNamesOf(job);
  if (reads.length + writes.length === 0 && !namesTables && ![...names].some(isRunParam)) return undefined;
  const homes = (await stepsRunning(file))
    .filter(({ pipeline }) => tablesHomeOf(pipeline))
    .map(({ file, pipeline, step }) => ({
      pipeline,
      folder: path.dirname(file),
      params: { ...step.params, ...step.forEach[0], ...(names.has('run_id') && { run_id: 'manual' }) } as ParamValues,
    }));
  if (
    new Set(homes.map(({ pipeline, folder }) => pipeline.catalog ?? path.resolve(folder, pipeline.warehouse))).size > 1
  ) {
    throw new PlainError(
      'config',
      'Pipelines with different warehouses have this job as a step. Run it through one of them.',
    );
  }
  return homes[0];
}

export async function stepsRunning(job: string): Promise<{ file: string; pipeline: Pipeline; step: Step }[]> {
  const found = [];
  for (const file of await pipelinesNear(job)) {
    const { pipeline } = parsePipeline(await readDocumentText(file).catch(() => ''));
    const steps = pipeline.steps.filter(({ values }) => path.resolve(path.dirname(file), asText(values.job)) === job);
    found.push(...steps.map((step) => ({ file, pipeline, step })));
  }
  return found;
}

/** Those of its project, and those in the folders above: with no `.git` or `jobgraph.json`, a project is one folder. */
export async function pipelinesNear(file: string): Promise<string[]> {
  const project = path.dirname(stateFolderOf(path.dirname(file)));
  const isMarked = ['.git', CONFIG_FILE].some((name) => existsSync(path.join(project, name)));
  const above = isMarked ? [] : foldersUpFrom(project).slice(1, 1 + FOLDERS_ABOVE);
  const found = await Promise.all([
    findFiles(project, [PIPELINE_SUFFIX], SEARCHED_FOLDERS),
    ...above.map((folder) => findFiles(folder, [PIPELINE_SUFFIX], 1)),
  ]);
  return found.flat();
}
