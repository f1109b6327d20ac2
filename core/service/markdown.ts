import type { Owner } from '../diagnostics/framework/diagnostic';
import { typeText, type StructField } from '../syntax/sql/data-type';

const MAX_COLUMNS_SHOWN = 60;

/** A user's text, or the catalog's, as it reads: no link, image or markup comes of it. */
export const plain = (text: string): string => text.replace(/[\\`*_{}[\]()<>#+\-!|~&:]/g, '\\$&').replace(/\s+/g, ' ');

export function codeBlock(code: string, language = ''): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function columnList(columns: readonly StructField[]): string {
  const shown = columns.slice(0, MAX_COLUMNS_SHOWN);
  const width = Math.max(0, ...shown.map(({ name }) => name.length));
  const lines = shown.map(({ name, type }) => `${name.padEnd(width)}  ${typeText(type)}`.trimEnd());
  if (columns.length > shown.length) lines.push(`… and ${columns.length - shown.length} more`);
  return codeBlock(lines.join('\n'));
}

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');

/** A transform from an included file goes by the name of its `include`. */
export const itemName = ({ id, includedBy }: Owner): string => `**${plain(includedBy ?? id)}**`;
