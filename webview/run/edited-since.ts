import { useJob } from '../job-state/store';
import { fingerprintsOf, useRun } from './run-store';

/** Whether a node, or one that feeds it, has been edited since the shown run. Undefined where the run does not say. */
export function useIsEditedSinceRun(nodeId: string): boolean | undefined {
  const then = useRun(({ shown }) => shown?.record.fingerprints?.find(([node]) => node === nodeId)?.[1]);
  return useJob(({ document }) => (then === undefined ? undefined : then !== fingerprintsOf(document.job).get(nodeId)));
}
