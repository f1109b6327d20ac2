import type { Command } from 'commander';
import type { CellValue, Preview } from '../core/run/preview';
import { counted, typeSampleText } from '../core/run/wording';
import { inspectWith } from './inspect';
import { wholeNumber, withJobOptions, type JobOptions } from './job-options';
import { printable, textTable } from './terminal';

interface PreviewOptions extends JobOptions {
  limit: number;
  sample?: boolean;
  whole?: boolean;
  profile?: boolean;
}

export function registerPreview(program: Command): void {
  withJobOptions(program.command('preview'))
    .description('show the rows at a job’s node, or in a pipeline’s table, writing nothing')
    .argument('<file>', 'a *.job.json or *.pipeline.json file')
    .argument('<node>', 'the node’s id, or a table such as gold.sales')
    .option('--limit <rows>', 'how many rows to show', wholeNumber, 20)
    .option('--sample', 'read only the first rows of a large source, even for a total or a sort')
    .option('--no-sample', 'find the columns and types of a large source from all of it, as a run does')
    .option('--whole', 'read all of an incremental source, not only its next batch')
    .option('--profile', "also show each column's NULLs, distinct values and range")
    .action(preview);
}

function preview(file: string, node: string, { limit, sample, whole, ...options }: PreviewOptions): Promise<void> {
  return inspectWith(
    file,
    options,
    (runner, request, observer) => runner.preview({ ...request, node, limit, sample, whole }, observer),
    (found) => (options.json ? previewAsJson : previewAsWords)(found.preview, options.profile),
  );
}

export function previewAsJson(
  { columns, rows, truncated, sampled, typeSample, increments, warnings, profile }: Preview,
  withProfile = false,
): string {
  // A join can leave two columns of one name, and an object would keep only the last.
  const keys = new Set<string>();
  const named = columns.map(({ name, type }) => {
    let key = name;
    for (let copy = 2; keys.has(key); copy++) key = `${name}_${copy}`;
    keys.add(key);
    return { name: key, type };
  });
  const objects = rows.map((row) =>
    Object.fromEntries(named.map(({ name, type }, index) => [name, jsonValue(row[index] ?? null, type)])),
  );
  return JSON.stringify({
    columns: named,
    rows: objects,
    truncated,
    sampled,
    typeSample,
    increments: increments.length > 0 ? increments : undefined,
    warnings,
    profile: withProfile ? profile : undefined,
  });
}

/** A decimal is a number where a double holds all of its digits. */
function jsonValue(value: CellValue, type: string): CellValue {
  if (typeof value !== 'string' || !type.startsWith('decimal')) return value;
  return value.replace(/\D/g, '').replace(/^0+|0+$/g, '').length <= 15 ? Number(value) : value;
}

export function previewAsWords(
  { columns, rows, truncated, sampled, typeSample, increments, warnings, profile }: Preview,
  withProfile = false,
): string {
  const grid = textTable([
    columns.map(({ name }) => name),
    columns.map(({ type }) => type),
    ...rows.map((row) => row.map(cellText)),
  ]);
  const notes = [
    truncated ? `The first ${counted(rows.length, 'row')}. Raise --limit for more.` : `${counted(rows.length, 'row')}.`,
    ...sampled.map(
      ({ node, rows: read }) => `This is a sample: only the first ${counted(read, 'row')} of ${node} were read.`,
    ),
    ...(typeSample ? [printable(`${typeSampleText(typeSample)} Add --no-sample to find them from all.`)] : []),
    ...increments.map(({ node, batch }) =>
      printable(
        batch
          ? `This is the next batch of ${node}: ${batch.text}. Add --whole for all of it.`
          : `This is all of ${node}, loaded or not.`,
      ),
    ),
    ...warnings.map(({ node, message }) => printable(`${node}: warning: ${message}`)),
  ];
  const profiles = profile.map(({ nulls, distinct, min, max }, index) => [
    columns[index]?.name ?? '',
    ...[nulls, distinct].map(String),
    ...[min, max].map((value) => (value === null ? '' : cellText(value))),
  ]);
  const described = withProfile
    ? [textTable([['in these rows', 'NULLs', 'distinct', 'least', 'greatest'], ...profiles])]
    : [];
  return [grid, notes.join('\n'), ...described].join('\n\n');
}

/** Text is quoted where it could be taken for NULL, or its spaces missed. */
export function cellText(value: CellValue): string {
  if (value === null) return 'NULL';
  return typeof value === 'string' && !/^$|^NULL$|^\s|\s$/.test(value) ? value : JSON.stringify(value);
}
