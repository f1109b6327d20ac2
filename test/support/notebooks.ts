import type { JsonObject } from '../../core/syntax/json';

/** A notebook of code cells. One that starts with `# ` and ends with a full stop is a text cell. */
export function notebook(...cells: string[]): JsonObject {
  return {
    cells: cells.map((source) =>
      /^# .*\.$/.test(source)
        ? { cell_type: 'markdown', metadata: {}, source }
        : {
            cell_type: 'code',
            metadata: {},
            execution_count: 1,
            outputs: [{ output_type: 'stream', text: 'an old output' }],
            source: source.split(/(?<=\n)/),
          },
    ),
    metadata: { language_info: { name: 'python' } },
    nbformat: 4,
    nbformat_minor: 4,
  };
}

/** As Databricks saves one in a `.py` or `.sql` file, whose comments start with `comment`. */
export const sourceNotebook = (comment: string, ...cells: string[]): string =>
  `${comment} Databricks notebook source\n${cells.join(`\n\n${comment} COMMAND ----------\n\n`)}\n`;

export const notebookStep = (name: string, more: JsonObject = {}): JsonObject => ({
  id: name,
  layer: 'silver',
  type: 'notebook',
  notebook: `${name}.ipynb`,
  version: 1,
  table: name,
  runs_on: 'running',
  ...more,
});

export const sqlStep = (name: string, query: string, more: JsonObject = {}): JsonObject => ({
  id: name,
  layer: 'silver',
  type: 'sql',
  query,
  table: name,
  ...more,
});
