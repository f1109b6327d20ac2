/** A changed value or file as the lines of a patch. */
import { structuredPatch } from 'diff';
import { counted } from '../run/wording';
import { isObject, type Json } from '../syntax/json';
import { printInline } from '../syntax/print-json';

const CONTEXT_LINES = 2;
const MOST_LINES = 200;
/** The search for the shortest patch takes time by the square of this. */
const LONGEST_SOUGHT_PATCH = 2_000;
const WIDEST_INLINE = 60;

export interface ChangeLine {
  /** `…` stands for lines that are left out, and its text is ours. */
  sign: '+' | '-' | ' ' | '…';
  text: string;
}

export function changeLines({ before, after }: { before: Json | undefined; after: Json | undefined }): ChangeLine[] {
  // Without quotes, 1 and "1" would look alike.
  const quotes = before !== undefined && after !== undefined && typeof before !== typeof after;
  const spreads = [before, after].some((value) => value !== undefined && printInline(value).length > WIDEST_INLINE);
  const [old = [], fresh = []] = [before, after].map((value) => linesOf(value, quotes, spreads));
  const lines = patch(old, fresh);
  if (lines.length === 0) return [{ sign: '…', text: 'a hidden value changed' }];
  if (lines.length <= MOST_LINES) return lines;
  return [...lines.slice(0, MOST_LINES), { sign: '…', text: `and ${counted(lines.length - MOST_LINES, 'more line')}` }];
}

function linesOf(value: Json | undefined, quotes: boolean, spreads: boolean): string[] {
  if (value === undefined) return [];
  if (typeof value === 'string' && value !== '' && !quotes) return value.split('\n');
  const entries = isObject(value)
    ? Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${printInline(item ?? null)}`)
    : [value].flat().map(printInline);
  const isNested = typeof value === 'object' && entries.length > 0;
  return spreads && isNested ? entries : [printInline(value)];
}

function patch(old: string[], fresh: string[]): ChangeLine[] {
  const text = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
  const options = { context: CONTEXT_LINES, maxEditLength: LONGEST_SOUGHT_PATCH };
  const hunks = structuredPatch('', '', text(old), text(fresh), '', '', options)?.hunks ?? [
    { newStart: 1, lines: [...old.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)] },
  ];
  return hunks.flatMap(({ newStart, lines }): ChangeLine[] => [
    ...(newStart > 1 ? [{ sign: '…' as const, text: `line ${newStart}` }] : []),
    ...lines.map((line) => ({ sign: line[0] as ChangeLine['sign'], text: line.slice(1) })),
  ]);
}
