import { entryOf } from '../../catalog/catalog';
import { freshId } from '../../model/ids';
import { quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

export const reasonsColumn: Diagnostic<JobContext> = {
  code: 'reasons-column',
  severity: 'error',
  help: 'A check’s invalid rows already have a column with the name in `annotate`. It is a warning where the columns come from a file or from an earlier run.',
  fixHelp: 'Gives `annotate` a name that is free.',
  *diagnose(context) {
    for (const owner of context.active('check')) {
      const input = context.columns.nodes.get(owner)?.input;
      const taken = new Set(input?.columns.map(({ key }) => key));
      const linked = context.graph
        .edgesFrom(owner)
        .filter(({ to }) => !to.includedBy)
        .map(({ source }) => source.port);
      const ports = entryOf(owner.type)?.outputs.filter(({ port }) => linked.includes(port)) ?? [];
      for (const { name, at: path } of ports.flatMap(({ adds }) => adds?.(owner.values) ?? [])) {
        if (!taken.has(name.toLowerCase())) continue;
        const free = freshId(name.toLowerCase(), taken);
        yield {
          owner,
          path,
          message: `The rows have a column ${quoted(name)} already. Give "annotate" another name for the codes.`,
          severity: input?.stale ? 'warning' : undefined,
          fixes: [setValue(`Call it ${free}`, { owner, path }, free)],
        };
      }
    }
  },
};
