import type { Cluster } from '../../core/clusters/clusters';
import { upstreamProblems } from '../../core/diagnostics/upstream-problems';
import { MAX_SAMPLES, rowDiff, type DataOptions, type DestinationDiff } from '../../core/diff/comparison';
import { compileComparison, OLD_NODE, type ComparedJob } from '../../core/diff/compile-comparison';
import { Graph } from '../../core/model/graph';
import { paramNamesOf, refuseUnknownParams } from '../../core/params/job-params';
import { failureOf, PlainError, type RunFailure } from '../../core/run/failure';
import type { RunUpdate } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { prepareJob, refuseProblems, type JobRequest, type PreparedJob } from '../jobs/prepare';
import { failedResult, runJobScript } from '../jobs/run-script';
import type { Observer } from '../system/observer';
import type { Versions } from './versions';

/** Runs both versions on today's data, and writes nothing. Rejects with a `PlainError`. */
export async function compareData(
  leaseOf: (cluster: Cluster) => Lease,
  versions: Versions,
  { ref, data: options = {}, paramTexts = {}, ...request }: JobRequest & { ref: string; data?: DataOptions },
  observer: Observer,
): Promise<Omit<DestinationDiff, 'writeChanges'>[] | 'cancelled'> {
  const after = await prepareJob({ ...request, text: versions.after.text });
  const before = await prepareJob({ ...request, text: versions.before.text }, versions.filesBefore);
  refuseUnknownParams(Object.keys(paramTexts), new Set([before, after].flatMap(({ job }) => [...paramNamesOf(job)])));
  const destinations = [...new Set([after, before].flatMap(destinationsOf))];
  refuseOptions(options, destinations);
  refuseUnrunnable(after, request.force);
  try {
    refuseUnrunnable(before, request.force);
  } catch (error) {
    throw ofOldVersion(failureOf(error), ref);
  }
  if (destinations.length === 0) return [];

  const params = { ...before.params, ...after.params };
  const compared = ({ job, home }: PreparedJob): ComparedJob => ({
    job,
    home: home && { ...home, params: { ...home.params, ...params, ...paramTexts } },
  });
  const found = new Map<string, unknown>();
  const onUpdate = (update: RunUpdate): void =>
    update.type === 'result' ? void found.set(update.node, update.value) : observer.onUpdate?.(update);
  let failure: RunFailure | null;
  try {
    const { script, job, unrepeatable } = compileComparison(compared(before), compared(after), options);
    const lease = leaseOf(after.cluster);
    const run = { job, script, folder: after.folder, params, paramTexts };
    const result = await runJobScript(lease, run, { signal: observer.signal, onUpdate });
    failure = (await lease.release(observer)).error ?? result.error;
    if (!failure && result.status === 'cancelled') return 'cancelled';
    if (result.status === 'skipped') failure ??= { kind: 'job', message: `Nothing was compared. ${result.reason}` };
    if (!failure) {
      return destinations.flatMap((node) =>
        found.has(node)
          ? [{ node, ...rowDiff.parse(found.get(node)), unrepeatable: unrepeatable.get(node) ?? [] }]
          : [],
      );
    }
  } catch (error) {
    failure = failedResult(error).error;
  }
  throw failure.node?.startsWith(OLD_NODE)
    ? ofOldVersion(failure, ref)
    : new PlainError(failure.kind, failure.message, failure);
}

const destinationsOf = ({ job }: PreparedJob): string[] => new Graph(job.nodes).destinations.map(({ id }) => id);

function refuseUnrunnable(job: PreparedJob, force: boolean | undefined): void {
  const problems = new Set(destinationsOf(job).flatMap((id) => upstreamProblems(job, id)));
  // Lint gives up on some texts, and then knows no destination.
  const isUnread = job.job.nodes.length < job.document.job.nodes.length;
  refuseProblems(job, isUnread ? job.problems : [...problems], force);
}

function refuseOptions({ keys = {}, samples = 0 }: DataOptions, destinations: string[]): void {
  const unknown = Object.keys(keys).find((id) => !destinations.includes(id));
  if (unknown !== undefined)
    throw new PlainError('config', `There is no destination "${unknown}". Use one of: ${destinations.join(', ')}.`);
  if (!Number.isInteger(samples) || samples < 0 || samples > MAX_SAMPLES)
    throw new PlainError('config', `A diff shows from 0 to ${MAX_SAMPLES.toLocaleString('en')} rows of each kind.`);
}

/** It has no place in today's text. */
function ofOldVersion({ kind, message, node, location, canForce, secret }: RunFailure, ref: string): PlainError {
  const place = location ? [location.node, ...location.path].join('.') : node;
  const where = place ? ` in ${place.replace(OLD_NODE, '')}` : '';
  return new PlainError(kind, `The version at ${ref} fails${where}: ${message}`, { canForce, secret });
}
