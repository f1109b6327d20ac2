import path from 'node:path';
import type { FormatEntry } from '../core/catalog/entry';
import { formatOf } from '../core/catalog/formats/formats';
import { delta } from '../core/catalog/formats/tables';
import { parseJob, type Job } from '../core/job/job';
import { asText } from '../core/job/json';
import { checkPipeline } from '../core/pipeline/check-pipeline';
import { isPipelineFile } from '../core/pipeline/pipeline';
import { pipelineParamNames } from '../core/pipeline/step-params';
import { paramNamesOf } from '../core/run/job-params';
import { expandIncludes } from '../core/sparquet/includes';
import { diskFiles } from '../runner/disk-files';
import { readDocumentText } from '../runner/read-text';

export interface Glance {
  params: ReadonlySet<string>;
  formats: FormatEntry[];
}

/** A first look at a job or pipeline, before any file of the command runs. One that cannot be read needs nothing. */
export async function glanceAt(file: string): Promise<Glance> {
  const text = await readDocumentText(file).catch(() => '');
  const files = diskFiles(path.dirname(file));
  if (isPipelineFile(file)) {
    const { document, steps } = await checkPipeline(text, files);
    const formats = steps.flatMap(({ job }) => (job ? formatsOf(job.job) : []));
    return { params: pipelineParamNames(document.pipeline, steps), formats: [delta, ...formats] };
  }
  const { job } = await expandIncludes(parseJob(text).job, files);
  return { params: paramNamesOf(job), formats: formatsOf(job) };
}

function formatsOf({ nodes }: Job): FormatEntry[] {
  return nodes.flatMap((node) => formatOf(asText(node.values.format)) ?? []);
}
