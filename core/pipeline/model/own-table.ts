/** Whether a job reads what it writes. To run such a job again is not to get the same rows again. */
import { hasOption, optionOf } from '../../catalog/formats/options';
import type { Job, JobNode } from '../../model/job';
import type { JsonObject } from '../../syntax/json';
import { locationOf, SERVER_OPTIONS } from '../../analysis/locations';
import { jobUse, tableOf } from './load-step';

/** Tells the job's writers whose place it also reads. */
export function alsoReadBy(job: Job): (writer: JobNode) => boolean {
  const { reads } = jobUse(job);
  const sources = job.nodes.filter(({ type, muted }) => type === 'source' && !muted);
  return (writer) =>
    reads.includes(tableOf(writer) ?? '') || sources.some(({ values }) => isSamePlace(values, writer.values));
}

function isSamePlace(read: JsonObject, written: JsonObject): boolean {
  const place = (values: JsonObject): string | undefined =>
    locationOf({ ...values, options: {} }, undefined)?.join('/');
  const differs = (name: string): boolean =>
    hasOption(read, name) &&
    hasOption(written, name) &&
    String(optionOf(read, name)) !== String(optionOf(written, name));
  return place(read) === place(written) && !SERVER_OPTIONS.some(differs);
}
