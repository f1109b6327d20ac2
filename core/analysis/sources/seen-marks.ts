/** The marks that scripts have reported, by which a card shows a source's state without Spark. */
import * as z from 'zod';
import type { Job } from '../../model/job';
import { runEvent } from '../../run/events';
import type { Mark } from '../../run/load-state';
import { asObject } from '../../syntax/json';
import { SERVER_OPTIONS } from '../locations';
import { hash } from '../columns/fingerprints';

export const seenMark = z.object({
  mark: runEvent.refine((event): event is Mark => event.type === 'mark'),
  cluster: z.string(),
  /** Its `markFingerprint` at the time. */
  fingerprint: z.string(),
  /** When it was first seen to be as it is. */
  since: z.iso.datetime(),
});

export type SeenMark = z.infer<typeof seenMark>;

/** Changes when the source or the destination is pointed at other data, which has another state. */
export function markFingerprint(job: Job, mark: Mark): string {
  const places = [mark.node, mark.destination].map((id) => {
    const { format, path, options, incremental } = job.nodes.find((node) => node.id === id)?.values ?? {};
    const { by, column } = asObject(incremental);
    return [format, path, by, column, SERVER_OPTIONS.map((name) => asObject(options)[name])];
  });
  return hash(JSON.stringify([places, job.state]));
}

/** Those that still speak of the job as it is, on one cluster. */
export function currentMarks(seen: readonly SeenMark[], job: Job, cluster: string | undefined): SeenMark[] {
  return seen.filter((each) => each.cluster === cluster && each.fingerprint === markFingerprint(job, each.mark));
}
