/** A comparison in words, in Markdown and in JSON. */
import { titleOf } from '../core/catalog/catalog';
import { changeLines } from '../core/diff/change-lines';
import {
  caveatsOf,
  columnChangesOf,
  hasRowChanges,
  rowSummaryOf,
  type DestinationDiff,
  type JobComparison,
} from '../core/diff/comparison';
import { DIFFERENCE_WORDS, idsOf, summaryOf, type FieldDiff, type JobDiff } from '../core/diff/job-diff';
import type { CellValue } from '../core/run/preview';
import type { Json } from '../core/syntax/json';
import { cellText } from './preview';
import { printable, textTable } from './terminal';

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST_MARKDOWN = 60_000;
const LONGEST_MARKDOWN_LINE = 400;
const WIDEST_CELL = 40;
const WIDEST_SAMPLE = 12;

interface Section {
  /** `name` sets off a word of the user's. All the rest is ours. */
  heading(name: (text: string) => string): string;
  /** Of a patch: each opens with a sign or a space. */
  lines: string[];
}

export function diffAsJson({ diff, data }: JobComparison): string {
  const nodes = { added: idsOf(diff, 'added'), removed: idsOf(diff, 'removed'), changed: idsOf(diff, 'changed') };
  const counts = data?.map(({ node, added, removed, changed }) => [node, { added, removed, changed }] as const);
  return JSON.stringify({ nodes, data: counts && Object.fromEntries(counts) });
}

/** The changes for which the JSON has no place, and which its reader must not miss. */
export function beyondJson({ diff, data }: JobComparison): string[] {
  const settings = diff.settings.map(({ path }) => `The setting ${path.join('.')} changed.`);
  const ofRows = (data ?? []).flatMap((destination) =>
    notesOf(destination).map((note) => `${destination.node}: ${note}`),
  );
  return [...settings, ...ofRows].map(oneLine);
}

export function diffAsWords(file: string, comparison: JobComparison): string {
  const blocks = sectionsOf(file, comparison).map(({ heading, lines }) => [heading(oneLine), ...lines.map(oneLine)]);
  return blocks.map((block) => block.join('\n')).join('\n\n');
}

/** Every word of the user's stands in code, where no link, mention or HTML takes effect. */
export function diffAsMarkdown(file: string, comparison: JobComparison): string {
  const blocks: string[] = [];
  let length = 0;
  for (const { heading, lines } of sectionsOf(file, comparison)) {
    const body = lines.map((line) => shortened(oneLine(line))).join('\n');
    const fence = fenceFor(body, 3);
    const title = `${blocks.length === 0 ? '###' : '####'} ${heading(codeSpan)}`;
    const block = lines.length > 0 ? `${title}\n\n${fence}diff\n${body}\n${fence}` : title;
    const fits = length + block.length <= LONGEST_MARKDOWN;
    blocks.push(fits ? block : `${title}\n\nToo long to show here.`);
    length += (blocks.at(-1)?.length ?? 0) + 2;
    if (length > LONGEST_MARKDOWN) return [...blocks, 'The rest is too long to show here.'].join('\n\n');
  }
  return blocks.join('\n\n');
}

function sectionsOf(file: string, { ref, commit, missing, diff, data }: JobComparison): Section[] {
  const ofFile = { before: 'a new file, ', after: 'deleted, ' };
  const summary = `${missing ? ofFile[missing] : ''}${summaryOf(diff) || 'no change'}`;
  const id = commit.startsWith(ref) ? '' : ` (${commit.slice(0, 7)})`;
  const settings = diff.settings.length > 0 ? [{ heading: () => 'Settings', lines: fieldLines(diff.settings) }] : [];
  return [
    { heading: (name) => `${name(file)} against ${name(ref)}${id}: ${summary}`, lines: [] },
    ...(data ?? []).map(rowSection),
    ...settings,
    ...nodeSections(diff),
  ];
}

function nodeSections({ nodes }: JobDiff): Section[] {
  const shown = new Set<string>();
  return nodes
    .filter(({ difference }) => difference !== 'same')
    .map(({ node, difference, fields, files }) => {
      const ofFiles = files.flatMap((change) =>
        shown.size < shown.add(change.file).size ? patchLines(change.file, change) : [`  ${change.file}: as above`],
      );
      const own = difference === 'changed' ? fields : fields.filter(({ path }) => path[0] !== 'type');
      return {
        heading: (name) => `${DIFFERENCE_WORDS[difference]} ${name(node.id)} (${name(titleOf(node.values))})`,
        lines: [...fieldLines(own), ...ofFiles],
      };
    });
}

const fieldLines = (fields: FieldDiff[]): string[] =>
  fields.flatMap((field) => patchLines(field.path.join('.'), field));

function patchLines(label: string, change: { before: Json | undefined; after: Json | undefined }): string[] {
  const lines = changeLines(change);
  const isBrief = lines.length <= 2 && new Set(lines.map(({ sign }) => sign)).size === lines.length;
  if (isBrief && lines.every(({ sign }) => sign === '+' || sign === '-'))
    return lines.map(({ sign, text }) => `${sign} ${label}: ${text}`);
  return [`  ${label}:`, ...lines.map(({ sign, text }) => (sign === '…' ? `    … ${text}` : `${sign}   ${text}`))];
}

function rowSection(destination: DestinationDiff): Section {
  const { node, keys } = destination;
  const paired = keys.length > 0 && hasRowChanges(destination) ? [`Rows pair by ${keys.join(', ')}.`] : [];
  const notes = [...paired, ...notesOf(destination)].map((note) => `  ${note}`);
  const samples = sampleLines(destination);
  return {
    heading: (name) => `Rows of ${name(node)}: ${rowSummaryOf(destination)}`,
    lines: [...notes, ...(notes.length > 0 && samples.length > 0 ? [''] : []), ...samples],
  };
}

const notesOf = (destination: DestinationDiff): string[] => [
  ...columnChangesOf(destination).map(({ name, text }) => `Column ${name}: ${text}.`),
  ...caveatsOf(destination),
];

/** Of a wide table, the keys and the columns that changed come before the others. */
function sampleLines({ columns, keys, rows }: DestinationDiff): string[] {
  if (rows.length === 0) return [];
  const needed = columns.map(({ name, changed }) => keys.includes(name) || changed > 0);
  let spare = keys.length > 0 ? WIDEST_SAMPLE - needed.filter(Boolean).length : Infinity;
  const shown = columns.map((column, at) => ({ column, at })).filter(({ at }) => needed[at] || spare-- > 0);
  const line = (side: 'before' | 'after', row: CellValue[]): string[] => [
    side === 'before' ? '-' : '+',
    ...shown.map(({ column, at }) => (column[side] === null ? '' : cellText(row[at] ?? null))),
  ];
  const body = rows.flatMap((row) =>
    (['before', 'after'] as const).flatMap((side) => (row[side] ? [line(side, row[side])] : [])),
  );
  const more = shown.length < columns.length ? [`(${columns.length - shown.length} more)`] : [];
  return textTable([[' ', ...shown.map(({ column }) => column.name), ...more], ...body], WIDEST_CELL).split('\n');
}

const oneLine = (text: string): string => printable(text.replaceAll('\n', '\\n'));

const shortened = (line: string): string =>
  line.length > LONGEST_MARKDOWN_LINE ? `${line.slice(0, LONGEST_MARKDOWN_LINE)}…` : line;

function codeSpan(text: string): string {
  const content = shortened(oneLine(text));
  const fence = fenceFor(content, 1);
  return /^$|^[` ]|[` ]$/.test(content) ? `${fence} ${content} ${fence}` : fence + content + fence;
}

/** More backticks than any run of them in the text. */
const fenceFor = (text: string, shortest: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), shortest));
