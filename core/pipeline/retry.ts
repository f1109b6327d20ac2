/** A job step that runs again within one run must not append its rows again. */
import { modeOf } from '../catalog/destination';
import { formatOf } from '../catalog/formats/formats';
import type { Job, JobNode } from '../job/job';
import { asObject, asText, type JsonObject } from '../job/json';
import type { RunResult } from '../run/result';
import { WRITER_TYPES } from './load-step';

/** With these options Delta ignores a write that it has already committed. */
export const writeOnce = (runId: string, ...place: string[]): JsonObject => ({
  txnAppId: ['jobgraph', runId, ...place].join('/'),
  txnVersion: 1,
});

const appends = (node: JobNode): boolean => WRITER_TYPES.includes(node.type) && modeOf(node.values) === 'append';
const isDelta = (node: JobNode): boolean => formatOf(asText(node.values.format))?.format === 'delta';
const wasWritten = (node: JobNode, earlier: RunResult | undefined): boolean =>
  !!earlier?.written.some((event) => event.node === node.id);

/** Only Delta can tell whether an append went through when nobody saw how the attempt ended. */
export function retryRefusal(job: Job, earlier: RunResult | undefined): string | undefined {
  if (!earlier || !['running', 'interrupted', 'unknown'].includes(earlier.status)) return undefined;
  const doubtful = job.nodes.find(
    (node) => node.type === 'destination' && appends(node) && !isDelta(node) && !wasWritten(node, earlier),
  );
  return (
    doubtful &&
    `The last attempt may have appended to "${doubtful.id}" before it was lost. Check that destination, then start a new run.`
  );
}

export function appendingOnce(job: Job, runId: string, stepId: string, earlier: RunResult | undefined): Job {
  const nodes = job.nodes.flatMap((node) => {
    if (!appends(node) || node.type === 'report') return [node];
    if (!isDelta(node)) return wasWritten(node, earlier) ? [] : [node];
    const options = { ...writeOnce(runId, stepId, node.id), ...asObject(node.values.options) };
    return [{ ...node, values: { ...node.values, options } }];
  });
  return { ...job, nodes };
}
