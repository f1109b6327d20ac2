import path from 'node:path';
import type { FormatEntry } from '../core/metamodel/entry';
import { formatOf } from '../core/catalog/formats/formats';
import { delta } from '../core/catalog/formats/tables';
import { loadingSources } from '../core/catalog/io/incremental';
import { parseJob, type Job } from '../core/model/job';
import { asText } from '../core/syntax/json';
import { incrementsOf } from '../core/pipeline/full-refresh';
import { lintPipeline } from '../core/pipeline/lint-pipeline';
import { isPipelineFile } from '../core/pipeline/model/pipeline';
import { pipelineParamNames } from '../core/pipeline/model/step-params';
import { paramNamesOf } from '../core/params/job-params';
import { expandIncludes } from '../core/includes/expand-includes';
import { diskFiles } from '../runner/system/disk-files';
import { readDocumentText } from '../runner/system/read-text';

export interface Requirements {
  params: ReadonlySet<string>;
  formats: FormatEntry[];
  /** Whether a full refresh would rebuild anything. */
  canRefresh: boolean;
}

/** A first look at a job or pipeline, before any file of the command runs. One that cannot be read needs nothing. */
export async function requirementsOf(file: string): Promise<Requirements> {
  const text = await readDocumentText(file).catch(() => '');
  const files = diskFiles(path.dirname(file));
  if (isPipelineFile(file)) {
    const { document, steps } = await lintPipeline(text, files);
    const formats = steps.flatMap(({ job }) => (job ? formatsOf(job.job) : []));
    const canRefresh = steps.some((step) => incrementsOf(step).length > 0);
    return { params: pipelineParamNames(document.pipeline, steps), formats: [delta, ...formats], canRefresh };
  }
  const { job } = await expandIncludes(parseJob(text).job, files);
  return { params: paramNamesOf(job), formats: formatsOf(job), canRefresh: loadingSources(job).length > 0 };
}

function formatsOf({ nodes }: Job): FormatEntry[] {
  return nodes.flatMap((node) => formatOf(asText(node.values.format)) ?? []);
}
