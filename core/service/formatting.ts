import { createScanner } from 'jsonc-parser';
import { isSection, styleOf } from '../syntax/print-json';
import type { JsonDocument } from '../syntax/json-document';
import type { Replacement } from '../diagnostics/framework/problem';

interface Container {
  /** That of the line on which it opens. */
  indent: string;
  /** Whether its brackets stand on lines of their own. */
  isBroken: boolean;
}

/**
 * Changes only white space, to the style that the canvas writes: the top level and its sections have an entry a line,
 * and anything deeper keeps the line breaks that it has. A JSON formatter would spread every node over a dozen lines.
 */
export function formattingEdits({ text, tree, syntaxErrors }: JsonDocument, unit: string): Replacement[] {
  if (!tree || syntaxErrors.length > 0) return [];
  const { eol } = styleOf(text);
  const edits: Replacement[] = [];
  const open: Container[] = [];
  const scanner = createScanner(text.replace(/^\uFEFF/, ' '), false);
  let previous = '';
  let previousEnd = text.startsWith('\uFEFF') ? 1 : 0;
  let indent = '';
  const setGap = (end: number, content: string): void => {
    if (text.slice(previousEnd, end) !== content)
      edits.push({ offset: previousEnd, length: end - previousEnd, content });
  };
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    const token = text.slice(start, scanner.getPosition());
    if (token.trim() === '') continue;
    const breaks = Math.min(2, text.slice(previousEnd, start).match(/\r\n?|\n/g)?.length ?? 0);
    const container = open.at(-1);
    const closes = token === '}' || token === ']';
    const follows = previous === '{' || previous === '[';
    const section = container !== undefined && isSection(open.length - 1);
    if (container && follows && breaks > 0) container.isBroken = true;

    let lines = breaks;
    if (previous.startsWith('//')) lines = Math.max(1, breaks);
    else if (token.startsWith('/')) lines = breaks;
    else if (previous === '' || token === ',' || token === ':' || (follows && closes)) lines = 0;
    else if (closes) lines = section || container?.isBroken ? 1 : Math.min(1, breaks);
    else if (section && (follows || previous === ',')) lines = follows ? 1 : Math.max(1, breaks);

    if (previous === '') lines = 0;
    if (lines > 0) indent = container ? container.indent + (closes ? '' : unit) : '';
    setGap(start, lines > 0 ? eol.repeat(lines) + indent : spaceBetween(previous, token));
    if (closes) open.pop();
    if (token === '{' || token === '[') open.push({ indent, isBroken: false });
    previous = token;
    previousEnd = scanner.getPosition();
  }
  setGap(text.length, eol);
  return edits;
}

function spaceBetween(previous: string, token: string): string {
  const isTight = previous === '' || previous === '[' || ',:]'.includes(token) || previous + token === '{}';
  return isTight && (previous === '' || !token.startsWith('/')) ? '' : ' ';
}
