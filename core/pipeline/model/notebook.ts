/** Reads a notebook, and decides what each cell is. */
import { asList, asObject, asText, asTexts, type Json, type JsonObject } from '../../syntax/json';
import { lineAt } from '../../syntax/json-document';
import { codeOnly } from '../../syntax/python-code';
import { splitStatements, tokenize } from '../../syntax/sql/lexer';
import { unwrapCell } from './cell-magics';
import { commandAdvice } from './notebook-advice';
import { fromSource, isSourceNotebook, withOwnLanguage } from './notebook-source';
import { partWidgets } from './notebook-widgets';

/** Its message names the cause and the remedy. */
export class NotebookError extends Error {}

export interface Cell {
  /** From 1, counting text cells too. */
  number: number;
  language: 'python' | 'sql';
  /** A magic such as `%%sql` is blanked, so that lines keep their numbers. */
  source: string;
}

export interface Statement {
  line: number;
  text: string;
}

export function parseNotebook(text: string): JsonObject {
  if (isSourceNotebook(text)) return fromSource(text);
  let notebook: JsonObject;
  try {
    notebook = asObject(JSON.parse(text) as Json);
  } catch {
    throw new NotebookError('It is not valid JSON. Open it as a notebook, mend it and save it.');
  }
  if (!Array.isArray(notebook.cells))
    throw new NotebookError('It is not a notebook in format 4. Save it with Jupyter or VS Code.');
  return withOwnLanguage(notebook);
}

export const sourceOf = ({ source }: JsonObject): string =>
  (asText(source) || asTexts(source).join('')).replace(/\r\n?/g, '\n');

export function languageOf(cell: JsonObject, notebook: JsonObject): string {
  const { kernelspec, language_info: info } = asObject(notebook.metadata);
  const { vscode, language } = asObject(cell.metadata);
  const named = [asObject(vscode).languageId, language, asObject(info).name, asObject(kernelspec).language];
  return (named.map(asText).find(Boolean) ?? 'python').toLowerCase();
}

/** What the cells say, with no outputs or metadata: all that a version can differ in. */
export function cellsText(notebook: JsonObject): string {
  const kindOf = (cell: JsonObject): string => (cell.cell_type === 'code' ? languageOf(cell, notebook) : 'text');
  return asList(notebook.cells)
    .map(asObject)
    .map((cell) => `# %% ${kindOf(cell)}\n${sourceOf(cell)}\n`)
    .join('\n');
}

/** The cells that run, in order. Throws where one cannot run as a job. */
export function runnableCells(notebook: JsonObject): Cell[] {
  const cells = asList(notebook.cells)
    .map(asObject)
    .flatMap((cell, index): Cell[] => {
      const number = index + 1;
      const written = sourceOf(cell);
      if (cell.cell_type !== 'code' || written.trim() === '') return [];
      const unwrapped = unwrapCell(written, languageOf(cell, notebook));
      if (!unwrapped) {
        throw new NotebookError(
          `Cell ${number} holds a magic that was turned into comments, and would not run. ` +
            'Give it a cell of its own that starts with %%sql, or remove it.',
        );
      }
      const { language, source } = unwrapped;
      if (language === 'markdown') return [];
      if (language.includes('sql')) {
        const { sql, python } = partWidgets(source);
        const widgets: Cell[] = python ? [{ number, language: 'python', source: python }] : [];
        return splitStatements(sql).length > 0 ? [...widgets, { number, language: 'sql', source: sql }] : widgets;
      }
      if (!/^(i?python|pyspark)/.test(language)) {
        throw new NotebookError(
          `Cell ${number} is in ${language}. A step runs Python and SQL cells only, so rewrite it in one of those.`,
        );
      }
      refuseInteractive(number, source);
      return [{ number, language: 'python', source }];
    });
  const last = cells.findLast(({ language }) => language === 'sql');
  if (last && !isQuery(statementsOf(last).at(-1)?.text ?? '')) {
    throw new NotebookError(
      `Cell ${last.number} is the last SQL cell, so it becomes the target table. End it with a SELECT.`,
    );
  }
  return cells;
}

export function statementsOf({ source }: Cell): Statement[] {
  return splitStatements(source).map(({ start, text }) => ({ line: lineAt(source, start), text }));
}

export function isQuery(statement: string): boolean {
  const words = tokenize(statement)
    .filter(({ kind }) => kind !== 'comment')
    .map(({ key }) => key);
  const writes = words.some((word, at) => word === 'INSERT' && ['INTO', 'OVERWRITE'].includes(words[at + 1] ?? ''));
  return ['SELECT', 'WITH', 'FROM', 'VALUES', 'TABLE', '('].includes(words[0] ?? '') && !writes;
}

/** A `%` or `!` is a command only where a statement, or the value of an assignment, starts. */
function refuseInteractive(number: number, source: string): void {
  const written = source.split('\n');
  const code = codeOnly(source);
  let depth = 0;
  let offset = 0;
  let continued = false;
  for (const [index, line] of written.entries()) {
    const plain = code.slice(offset, offset + line.length);
    offset += line.length + 1;
    const start = depth === 0 && !continued ? /^\s*(?:[\w, .]+=(?=\s*(?:%[%\w]|![^=]))\s*)?(?=[%!])/.exec(plain) : null;
    // A string that was blanked leaves spaces, which must not pass for indentation.
    if (start && start[0] === line.slice(0, start[0].length)) {
      const [command = ''] = line.slice(start[0].length).split(/(?<=\w)\s/);
      throw new NotebookError(
        `Cell ${number}, line ${index + 1}: ${command} works only in an interactive notebook. ${commandAdvice(command)}`,
      );
    }
    depth += plain.replace(/[^([{]/g, '').length - plain.replace(/[^)\]}]/g, '').length;
    continued = plain.endsWith('\\');
  }
}
