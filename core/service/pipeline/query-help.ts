/** A SQL step's query, seen through the column analysis of jobs. */
import { analyseColumns } from '../../analysis/columns/analyse';
import type { Column, ColumnAnalysis, Reference, Suggestion, Suggestions } from '../../analysis/columns/model';
import { readJob, type JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import { tableOf, type LoadedStep } from '../../pipeline/model/load-step';
import { typeText } from '../../syntax/sql/data-type';
import { quoteName } from '../../syntax/sql/quote';
import type { TypedText } from '../file-model';
import { referenceAt, suggestionsAt } from '../sql-at';

const TABLE_SO_FAR = /\b(?:from|join)\s+([\w.]*)$/i;
const LOOK_BACK = 200;

function analyseQuery(query: string): { node: JobNode | undefined; columns: ColumnAnalysis } {
  const job = readJob({ nodes: [{ id: 'query', type: 'sql', query }] });
  return { node: job.nodes[0], columns: analyseColumns(job) };
}

/** What the step that writes a table says of its columns. There may be more. */
function columnsOf(table: string, steps: readonly LoadedStep[]): readonly Column[] {
  const writer = writerOf(table, steps);
  const { node, columns } = writer?.job
    ? {
        node: writer.job.job.nodes.find((own) => own.type === 'destination' && tableOf(own) === table),
        columns: writer.job.columns,
      }
    : analyseQuery(asText(writer?.values.query));
  return (node && columns.nodes.get(node)?.output.columns) ?? [];
}

export const writerOf = (table: string, steps: readonly LoadedStep[]): LoadedStep | undefined =>
  steps.find(({ writes }) => writes.some((written) => written.table === table));

/** The warehouse tables that a text names, however unfinished, with where it names them. */
export function tablesIn(text: string, steps: readonly LoadedStep[]): { table: string; start: number; end: number }[] {
  const known = new Set(steps.flatMap(({ writes }) => writes.map(({ table }) => table)));
  return [...text.matchAll(/\b\w+\.\w+/g)]
    .map(({ 0: name, index }) => ({ table: name.toLowerCase(), start: index, end: index + name.length }))
    .filter(({ table }) => known.has(table));
}

export function querySuggestions(steps: readonly LoadedStep[], typed: TypedText<LoadedStep>): Suggestions | undefined {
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
  const { node, columns } = analyseQuery(text);
  const found = suggestionsAt(columns, { ...typed, item: node });
  if (!found?.functions) return found;
  const offered = new Set(found.items.map(({ label }) => label));
  const read = [...new Set(tablesIn(text, steps).map((named) => named.table))].flatMap((name) =>
    columnsOf(name, steps)
      .filter((column) => !offered.has(column.name) && offered.add(column.name))
      .map((column): Suggestion => ({
        kind: 'column',
        label: column.name,
        insert: quoteName(column.name),
        detail: typeText(column.type) || name,
      })),
  );
  return { ...found, items: [...read, ...found.items] };
}

export function functionAt(typed: TypedText<LoadedStep>): Reference | undefined {
  const { node, columns } = analyseQuery(typed.text);
  const reference = referenceAt(columns, { ...typed, item: node });
  return reference?.kind === 'function' ? reference : undefined;
}
