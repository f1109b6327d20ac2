import { asText } from '../../syntax/json';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { didYouMean, differOnlyInDigits, closestMatches } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';
import { LAYERS } from '../model/fields';
import { readingField, writesTable } from '../model/load-step';
import { hasLayer } from '../model/pipeline';

const shortName = (table: string): string => table.slice(table.indexOf('.'));

const layerOf = (table: string): number => LAYERS.findIndex((layer) => table.startsWith(`${layer}.`));

export const misspelledTable: Diagnostic<PipelineContext> = {
  code: 'misspelled-table',
  severity: 'warning',
  help: 'A step reads a table that no step writes, and that is one slip, a missing layer or a move to a later layer away from one that an earlier step does. Other names pass, as another pipeline may make them.',
  *diagnose({ steps }) {
    if (!steps.every(hasLayer)) return;
    const written = steps.map(({ writes }) => writes.map(({ table }) => table));
    const all = new Set(written.flat());
    for (const [at, owner] of steps.entries()) {
      for (const table of new Set(owner.reads.filter((read) => !all.has(read)))) {
        const earlier = written.slice(0, at).flat();
        // A name with no layer is looked for in the step's own.
        const lacksLayer = owner.type === 'sql' && !asText(owner.values.query).toLowerCase().includes(table);
        // A step that was moved to a later layer takes its table along. One that reads the name is a later stage.
        const wasMoved = (other: string): boolean =>
          layerOf(other) > layerOf(table) &&
          !steps.some((step) => writesTable(step, other) && step.reads.includes(table));
        const meant = [
          ...closestMatches(table, earlier, 1).filter((other) => !differOnlyInDigits(other, table)),
          ...earlier
            .filter((other) => shortName(other) === shortName(table) && (lacksLayer || wasMoved(other)))
            .reverse(),
        ];
        if (meant.length === 0) continue;
        const message = `No step writes ${table}.${didYouMean(meant)}`;
        yield { owner, path: [readingField(owner)], message };
      }
    }
  },
};
