import path from 'node:path';
import type { Cluster } from '../../core/clusters/clusters';
import { JOB_VERSION } from '../../core/model/job';
import { asObject } from '../../core/syntax/json';
import { listed } from '../../core/text/spelling';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { warehouseTable } from '../../core/pipeline/model/pipeline';
import { failureOf, PlainError } from '../../core/run/failure';
import type { PreviewOutcome } from '../../core/run/preview';
import type { Lease } from '../clusters/lease';
import { diskFiles } from '../system/disk-files';
import { readJobFile } from '../jobs/prepare';
import { previewJob, type PreviewRequest } from '../jobs/preview-job';
import type { Observer } from '../system/observer';

/** The rows that a table of a pipeline's warehouse holds now. The request's `node` is the table's full name. */
export async function previewTable(
  leaseOf: (cluster: Cluster) => Lease,
  request: PreviewRequest,
  observer: Observer,
): Promise<PreviewOutcome> {
  try {
    const outcome = await previewJob(leaseOf, await asJobRequest(request), observer);
    if (outcome.status !== 'failed' || !outcome.error.location) return outcome;
    // The job that reads it is ours, so its nodes and fields mean nothing to the user.
    const { message } = outcome.error;
    const isMissing = message.startsWith('There is no Delta table');
    throw new PlainError(
      'job',
      isMissing ? `${request.node} does not exist yet. Run the step that makes it.` : message,
    );
  } catch (error) {
    return { status: 'failed', error: failureOf(error) };
  }
}

async function asJobRequest(request: PreviewRequest): Promise<PreviewRequest> {
  const text = request.text ?? (await readJobFile(request.file));
  const { document, steps } = await lintPipeline(text, diskFiles(path.dirname(path.resolve(request.file))));
  const { warehouse, catalog, cluster } = document.pipeline;
  if (!warehouse && !catalog)
    throw new PlainError('job', 'The pipeline has no "warehouse". Name the folder of its tables.');
  const table = warehouseTable(request.node);
  if (!table) {
    const made = [...new Set(steps.flatMap(({ writes }) => writes.map((write) => write.table)))];
    throw new PlainError('job', `A pipeline’s preview takes a table, such as ${listed(made, 'or') || 'gold.sales'}.`);
  }
  const place = catalog ? `${catalog}.${table}` : `${warehouse}/${table.replace('.', '/')}`;
  const source = { id: table, type: 'source', format: 'delta', path: place };
  const job = { version: JOB_VERSION, params: asObject(document.value).params, nodes: [source] };
  return { ...request, node: table, cluster: request.cluster ?? cluster, text: JSON.stringify(job) };
}
