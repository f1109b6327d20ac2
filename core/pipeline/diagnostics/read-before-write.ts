import { setValue } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { quoted } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';
import { readingField, writesTable } from '../model/load-step';
import { hasLayer } from '../model/pipeline';

export const readBeforeWrite: Diagnostic<PipelineContext> = {
  code: 'read-before-write',
  severity: 'error',
  help: 'A step reads a table that only a later step writes, so it would see the last run’s rows or none. Reading from a later layer can be meant, and is a warning.',
  fixHelp: 'Runs the step after the one that writes the table.',
  *diagnose({ steps }) {
    if (!steps.every(hasLayer)) return;
    for (const [at, owner] of steps.entries()) {
      for (const table of new Set(owner.reads)) {
        const writer = steps.find((step) => writesTable(step, table));
        if (!writer || steps.indexOf(writer) <= at) continue;
        const inLayer = writer.layer === owner.layer;
        yield {
          owner,
          path: [readingField(owner)],
          severity: inLayer ? undefined : 'warning',
          message: `This reads ${table} before ${quoted(writer.id)} writes it. ${inLayer ? 'Run it after that step.' : `Move it to ${writer.layer}, unless the last run’s rows are meant.`}`,
          fixes: inLayer
            ? [setValue(`Run it after ${quoted(writer.id)}`, { owner, path: ['after'] }, [...owner.after, writer.id])]
            : [],
        };
      }
    }
  },
};
