import { entryOf } from '../../catalog/catalog';
import type { JobContext } from '../context/job-context';
import { looseEnds } from '../context/links';
import { addDestination } from '../context/new-nodes';
import type { Diagnostic } from '../framework/diagnostic';

export const noDestination: Diagnostic<JobContext> = {
  code: 'no-destination',
  severity: 'error',
  help: 'The job writes nothing. The quality destinations do not count. Its nodes can still be previewed.',
  fixHelp: 'Adds a destination at the end of the flow and takes you to its path.',
  *diagnose({ written, json }) {
    const { nodes } = written;
    if (
      nodes.some(({ type }) => type === 'destination' || !entryOf(type)) ||
      !nodes.some(({ type }) => type === 'source')
    )
      return;
    const ends = looseEnds(written).toReversed().slice(0, 3);
    const fixes = ends.map((end) => addDestination(json.job, end));
    yield { path: ['nodes'], message: 'The job has no destination. Add one to write its rows.', fixes };
  },
};
