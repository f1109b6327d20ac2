import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { quoted } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';
import { writesTable } from '../model/load-step';
import { hasLayer } from '../model/pipeline';

export const duplicateTable: Diagnostic<PipelineContext> = {
  code: 'duplicate-table',
  severity: 'error',
  help: 'Two steps write one table. Where the later one adds to it and replaces nothing, this is a warning.',
  *diagnose({ steps }) {
    if (!steps.every(hasLayer)) return;
    for (const [at, owner] of steps.entries()) {
      for (const { table, replaces } of owner.writes) {
        const earlier = steps.slice(0, at).find((step) => writesTable(step, table));
        if (!earlier) continue;
        const effect = replaces ? ', and this step would erase its rows' : '';
        const message = `${quoted(earlier.id)} writes ${table} too${effect}. Give each step a table of its own.`;
        yield { owner, path: [owner.job ? 'job' : 'table'], message, severity: replaces ? undefined : 'warning' };
      }
    }
  },
};
