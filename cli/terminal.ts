import { stripVTControlCharacters } from 'node:util';
import type { RunUpdate } from '../core/run/result';

const WIDEST_CELL = 60;

/** Progress goes to standard error, which leaves standard output to results. */
export function showProgress(update: RunUpdate, verbose = false): void {
  if (update.type === 'phase' && update.phase !== 'running') console.error(`${printable(update.message)}…`);
  if (update.type === 'log' && verbose) console.error(printable(update.text));
}

/** Data must not be able to steer the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
}

/** Lines of aligned columns. */
export function textTable(rows: string[][], widest = WIDEST_CELL): string {
  const cells = rows.map((row) => row.map((cell) => shortened(cell, widest)));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  return lines.map((line) => line.trimEnd()).join('\n');
}

function shortened(cell: string, widest: number): string {
  const line = printable(cell.replaceAll('\n', '\\n').replaceAll('\t', '\\t'));
  return line.length > widest ? `${line.slice(0, widest - 1)}…` : line;
}
