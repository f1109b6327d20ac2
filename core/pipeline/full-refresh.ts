/** A full refresh rebuilds the steps that load incrementally. The others run as usual, so a history stays. */
import { modeOf } from '../catalog/io/destination';
import { fedDestinations, incrementOf, loadingSources } from '../catalog/io/incremental';
import { tableOf, type LoadedStep } from './model/load-step';

/** The ids of the step's sources that have a state. */
export const incrementsOf = ({ job }: LoadedStep): string[] => (job ? loadingSources(job.job).map(({ id }) => id) : []);

/** Why these steps cannot be refreshed while the `others` stay as they are, if they cannot. */
export function refreshRefusal(steps: readonly LoadedStep[], others: readonly LoadedStep[]): string | undefined {
  const refreshed = steps.filter((step) => incrementsOf(step).length > 0);
  if (refreshed.length === 0) return 'No step to run has an incremental source, so there is nothing to refresh.';
  const rebuilt = new Set(refreshed.flatMap(({ writes }) => writes.map(({ table }) => table)));
  for (const { id, job } of others) {
    const appended = [...(job ? fedDestinations(job.job) : [])].filter(([{ values }]) => modeOf(values) === 'append');
    const source = appended
      .flatMap(([, sources]) => sources)
      .find((each) => incrementOf(each) === 'version' && rebuilt.has(tableOf(each) ?? ''));
    if (source)
      return `${id} appends the changes of ${tableOf(source)}, and would take its rebuilt rows for new ones. Refresh all layers.`;
  }
  return undefined;
}
