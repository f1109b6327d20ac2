import { formatOf } from '../../catalog/formats/formats';
import { fedDestinations } from '../../catalog/io/incremental';
import type { FormatEntry } from '../../metamodel/entry';
import type { JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

const formatAt = ({ values }: JobNode): FormatEntry | undefined => formatOf(asText(values.format));

export const unsharedState: Diagnostic<JobContext> = {
  code: 'unshared-state',
  severity: 'info',
  help: 'An incremental load into a database, Kafka or a connector has no `state`, so its state lies beside the job, where no other checkout finds it.',
  fixHelp: 'Adds the field and takes you to it.',
  *diagnose({ job, json }) {
    if (job.state) return;
    const owner = [...fedDestinations(job).keys()].find((node) => formatAt(node)?.location === 'name');
    if (!owner) return;
    const intent = { kind: 'set', path: ['state'], value: '', after: json.job.name ? 'name' : 'version' } as const;
    yield {
      owner,
      path: ['format'],
      message: `${formatAt(owner)?.title} has no place for the record of what has been loaded, so that lies beside the job, and another checkout will not find it. Set the job’s "state" to a folder that they share.`,
      fixes: [{ title: 'Add "state"', intents: [intent], goTo: { path: ['state'] } }],
    };
  },
};
