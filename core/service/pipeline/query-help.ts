/** The tables and columns that a SQL step's query may name. */
import type { Suggestion, Suggestions } from '../../analysis/columns/model';
import type { LoadedStep } from '../../pipeline/model/load-step';
import type { StepQuery } from '../../pipeline/model/step-query';
import type { TypedText } from '../file-model';
import { suggestionsAt } from '../sql-at';

const TABLE_SO_FAR = /\b(?:from|join)\s+([\w.]*)$/i;
const LOOK_BACK = 200;

export const writerOf = (table: string, steps: readonly LoadedStep[]): LoadedStep | undefined =>
  steps.find(({ writes }) => writes.some((written) => written.table === table));

/** The warehouse tables that a text names, however unfinished, with where it names them. */
export function tablesIn(text: string, steps: readonly LoadedStep[]): { table: string; start: number; end: number }[] {
  const known = new Set(steps.flatMap(({ writes }) => writes.map(({ table }) => table)));
  return [...text.matchAll(/\b\w+\.\w+/g)]
    .map(({ 0: name, index }) => ({ table: name.toLowerCase(), start: index, end: index + name.length }))
    .filter(({ table }) => known.has(table));
}

export function querySuggestions(
  steps: readonly LoadedStep[],
  query: StepQuery,
  typed: TypedText<LoadedStep>,
): Suggestions | undefined {
  const { item, text, caret } = typed;
  const table = TABLE_SO_FAR.exec(text.slice(Math.max(0, caret - LOOK_BACK), caret))?.[1];
  if (table !== undefined) {
    const items = steps
      .filter((step) => step !== item)
      .flatMap(({ id, writes }) =>
        writes.map(({ table: label }): Suggestion => ({
          kind: 'table',
          label,
          insert: label,
          detail: `written by ${id}`,
        })),
      );
    return { start: caret - table.length, end: caret + text.slice(caret).search(/[^\w.]|$/), items, functions: false };
  }
  return suggestionsAt(query.columns, { ...typed, item: query.node });
}
