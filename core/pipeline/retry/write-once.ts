/** A job step that runs again within one run must not add its rows again. */
import { modeOf } from '../../catalog/io/destination';
import { fedDestinations } from '../../catalog/io/incremental';
import { accumulates } from '../../catalog/io/merge-fields';
import { formatOf } from '../../catalog/formats/formats';
import type { Job, JobNode } from '../../model/job';
import { asObject, asText, type JsonObject } from '../../syntax/json';
import type { RunResult } from '../../run/result';
import { WRITER_TYPES } from '../model/load-step';
import { alsoReadBy } from '../model/own-table';

export const commitTagOf = (runId: string, ...step: string[]): string => ['jobgraph', runId, ...step].join('/');

/** With these options Delta ignores a write that it has already committed. */
export const writeOnce = (...tags: string[]): JsonObject => ({ txnAppId: tags.join('/'), txnVersion: 1 });

/** Whether an attempt may have written more than it reported. */
export function isInDoubt({
  inDoubt,
  status,
  error,
  seconds,
  sparkVersion,
}: RunResult & { inDoubt?: boolean }): boolean {
  // A script that ends by itself tells its time.
  const wasCutOff = error?.kind === 'cluster' || (status === 'cancelled' && seconds === 0);
  return inDoubt ?? ((wasCutOff && sparkVersion !== null) || ['running', 'interrupted', 'unknown'].includes(status));
}

export const writesRows = ({ type, muted }: JobNode): boolean =>
  WRITER_TYPES.includes(type) && type !== 'report' && !muted;
const appends = (node: JobNode): boolean => writesRows(node) && accumulates(node.values, modeOf(node.values));
const overwrites = (node: JobNode): boolean => writesRows(node) && modeOf(node.values) === 'overwrite';
const isDelta = (node: JobNode): boolean => formatOf(asText(node.values.format))?.format === 'delta';
const wasWritten = (node: JobNode, earlier: RunResult | undefined): boolean =>
  !!earlier?.written.some((event) => event.node === node.id);

/** Tells the writers that an incremental load's state keeps from being given any row twice. They need nothing more. */
export function guardedIn(job: Job): (writer: JobNode) => boolean {
  const ids = new Set([...fedDestinations(job).keys()].map(({ id }) => id));
  return ({ id }) => ids.has(id);
}

export function retryRefusal(job: Job, earlier: RunResult | undefined): string | undefined {
  if (!earlier) return undefined;
  const isUnsure = ({ id }: JobNode): boolean => isInDoubt(earlier) || earlier.partlyWritten === id;
  const [writers, isGuarded] = [job.nodes.filter(writesRows), guardedIn(job)];
  const unguarded = writers.filter((node) => !isGuarded(node));
  if (unguarded.length === 0) return undefined;
  // Only Delta can tell whether an append went through when nobody saw how the attempt ended.
  const doubtful = unguarded.find(
    (node) =>
      isUnsure(node) && node.type === 'destination' && appends(node) && !isDelta(node) && !wasWritten(node, earlier),
  );
  if (doubtful)
    return `The last attempt may have appended to "${doubtful.id}" before it stopped. Check that destination, then start a new run.`;
  const changed = writers.filter((node) => isUnsure(node) || wasWritten(node, earlier)).find(alsoReadBy(job));
  // Any other output would now be made from the changed input.
  if (!changed || (writers.length === 1 && (isDelta(changed) || !overwrites(changed)))) return undefined;
  const cause = `The last attempt ${isUnsure(changed) ? 'may have changed' : 'changed'} "${changed.id}", which the job also reads`;
  return `${cause}, so a retry could double or miss rows. Put it back as it was, then start a new run.`;
}

/** The destinations that a retry leaves alone. They stay in the job, which so still reads and checks the same rows. */
export function appendedBefore(job: Job, earlier: RunResult | undefined): string[] {
  const isGuarded = guardedIn(job);
  return job.nodes
    .filter((node) => !isGuarded(node))
    .filter((node) => node.type === 'destination' && appends(node) && !isDelta(node) && wasWritten(node, earlier))
    .map(({ id }) => id);
}

export function addingOnce(job: Job, commitTag: string, earlier: RunResult | undefined): Job {
  const [isAlsoRead, isGuarded] = [alsoReadBy(job), guardedIn(job)];
  const nodes = job.nodes.flatMap((node) => {
    if (isGuarded(node)) return [node];
    if (!appends(node) && !(overwrites(node) && isDelta(node) && isAlsoRead(node))) return [node];
    if (!isDelta(node)) return node.type !== 'destination' && wasWritten(node, earlier) ? [] : [node];
    const options = { ...writeOnce(commitTag, node.id), ...asObject(node.values.options) };
    return [{ ...node, values: { ...node.values, options } }];
  });
  return { ...job, nodes };
}
