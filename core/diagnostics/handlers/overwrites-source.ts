import { modeOf } from '../../catalog/io/destination';
import { formatOf } from '../../catalog/formats/formats';
import { asText } from '../../syntax/json';
import type { JobContext } from '../context/job-context';
import { locationOf } from '../../analysis/locations';
import type { Diagnostic } from '../framework/diagnostic';
import { startsWith } from '../framework/run-diagnostics';
import { quoted } from '../../text/spelling';

export const overwritesSource: Diagnostic<JobContext> = {
  code: 'overwrites-source',
  severity: 'error',
  help: 'Plain files would be overwritten at a path that the job reads, or at a folder that holds one. A Delta or Iceberg table may replace itself.',
  *diagnose(context) {
    const sources = context
      .active('source')
      .map((node) => ({ node, location: locationOf(node.values, context.folder) }));
    for (const { owner, path, values } of context.writers) {
      const replacesFiles = formatOf(asText(values.format))?.location === 'files' && modeOf(values) === 'overwrite';
      const target = replacesFiles ? locationOf(values, context.folder) : undefined;
      const source = target && sources.find(({ location }) => location && startsWith(location, target));
      if (!source) continue;
      const message = `Overwriting this would destroy the data that ${quoted(source.node.id)} reads. Write to another path, or use a Delta table.`;
      yield { owner, path: [...path, 'path'], message };
    }
  },
};
