/** The faults for which Java is sure to refuse a regular expression. JavaScript's own parser has other rules. */
import type { Word } from './json-document';

export interface PatternFault extends Word {
  message: string;
}

const PIECE = /\\Q[^]*?(?:\\E|$)|\\[pPxNb]\{[^}]*\}|\\c?[^]|\[\^?\]?|\(\??|\{\d+(?:,\d*)?\}|\$?\{\{?!*[\w:]+\}\}?|[^]/g;

export function patternFault(pattern: string): PatternFault | undefined {
  // In comments mode, anything may follow a #.
  if (/\(\?[a-zA-Z-]*x/.test(pattern)) return undefined;
  const open: { text: string; start: number }[] = [];
  let previous = '(';
  for (const { 0: text, index: start } of pattern.matchAll(PIECE)) {
    const fault = (message: string): PatternFault => ({ start, end: start + text.length, message });
    if (text === '\\') return fault('This backslash escapes nothing.');
    if (text.startsWith('[')) open.push({ text: '[', start });
    else if (open.at(-1)?.text === '[') {
      if (text === ']') open.pop();
    } else if (text.startsWith('(')) open.push({ text: '(', start });
    else if (text === ')' && !open.pop()) return fault('This ) closes nothing.');
    else if (/^[*+?]$/.test(text) && /^[(|]$/.test(previous))
      return fault(`This ${text} repeats nothing. For any text, write .*`);
    else if (text === '{') return fault('This { starts no count, such as {2} or {2,5}.');
    previous = text;
  }
  const unclosed = open.at(-1);
  return (
    unclosed && { start: unclosed.start, end: unclosed.start + 1, message: `This ${unclosed.text} is never closed.` }
  );
}
