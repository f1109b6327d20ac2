import { choiceOf } from '../../catalog/shapes';
import { setValue } from '../../lint/fixes';
import type { Rule } from '../../lint/rule';
import { quoted } from '../../lint/spelling';
import type { PipelineContext } from '../context';
import { LAYER } from '../fields';
import type { LoadedStep } from '../load-step';

/** A table's name and a step's turn both rest on its layer. */
const hasLayer = ({ values }: LoadedStep): boolean => choiceOf(LAYER, values.layer) !== undefined;

const writes = (step: LoadedStep, name: string): boolean => step.writes.some(({ table }) => table === name);

export const duplicateTable: Rule<PipelineContext> = {
  code: 'duplicate-table',
  severity: 'error',
  help: 'Two steps write one table. Where the later one adds to it and replaces nothing, this is a warning.',
  *check({ steps }) {
    if (!steps.every(hasLayer)) return;
    for (const [at, owner] of steps.entries()) {
      for (const { table, replaces } of owner.writes) {
        const earlier = steps.slice(0, at).find((step) => writes(step, table));
        if (!earlier) continue;
        const effect = replaces ? ', and this step would erase its rows' : '';
        const message = `${quoted(earlier.id)} writes ${table} too${effect}. Give each step a table of its own.`;
        yield { owner, path: [owner.job ? 'job' : 'table'], message, severity: replaces ? undefined : 'warning' };
      }
    }
  },
};

export const readBeforeWrite: Rule<PipelineContext> = {
  code: 'read-before-write',
  severity: 'error',
  help: 'A step reads a table that only a later step writes, so it would see the last run’s rows or none. Reading from a later layer can be meant, and is a warning.',
  fixHelp: 'Runs the step after the one that writes the table.',
  *check({ steps }) {
    if (!steps.every(hasLayer)) return;
    for (const [at, owner] of steps.entries()) {
      for (const table of new Set(owner.reads)) {
        const writer = steps.find((step) => writes(step, table));
        if (!writer || steps.indexOf(writer) <= at) continue;
        const inLayer = writer.layer === owner.layer;
        yield {
          owner,
          path: [owner.type === 'sql' ? 'query' : owner.type],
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
