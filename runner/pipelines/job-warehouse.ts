import path from 'node:path';
import type { Job } from '../../core/job/job';
import { asText } from '../../core/job/json';
import type { JobHome } from '../../core/pipeline/compile-step';
import { jobUse } from '../../core/pipeline/load-step';
import { isRunParam, parsePipeline, PIPELINE_SUFFIX } from '../../core/pipeline/pipeline';
import { PlainError } from '../../core/run/failure';
import { paramNamesOf } from '../../core/run/job-params';
import type { ParamValues } from '../../core/run/record';
import { findFiles } from '../find-files';
import { stateFolderOf } from '../history/state-folder';
import { readDocumentText } from '../read-text';

const SEARCHED_FOLDERS = 500;

/** Where a job names a warehouse's tables or a run's parameters: the pipeline that has it as a step, if one does. */
export async function warehouseOf(file: string, job: Job): Promise<(JobHome & { params: ParamValues }) | undefined> {
  const { reads, writes } = jobUse(job);
  if (reads.length + writes.length === 0 && ![...paramNamesOf(job)].some(isRunParam)) return undefined;
  const project = path.dirname(stateFolderOf(path.dirname(file)));
  const homes = [];
  for (const found of await findFiles(project, [PIPELINE_SUFFIX], SEARCHED_FOLDERS)) {
    const folder = path.dirname(found);
    const { pipeline } = parsePipeline(await readDocumentText(found).catch(() => ''));
    const step = pipeline.steps.find(({ values }) => path.resolve(folder, asText(values.job)) === file);
    if (step && pipeline.warehouse)
      homes.push({ pipeline, folder, params: { ...step.params, run_id: 'manual' } as ParamValues });
  }
  if (new Set(homes.map(({ pipeline, folder }) => path.resolve(folder, pipeline.warehouse))).size > 1) {
    throw new PlainError(
      'config',
      'Pipelines with different warehouses have this job as a step. Run it through one of them.',
    );
  }
  return homes[0];
}
