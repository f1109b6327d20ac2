import { statSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { PlainError } from '../core/run/failure';
import type { ParamValues, RunRecord } from '../core/run/record';
import type { RunResult } from '../core/run/result';
import { elapsedOf, paramsOf, rowsText } from '../core/run/wording';
import { listRuns, readRunLog } from '../runner/history/history';
import { wholeNumber } from './job-options';
import { describeEvent, describeOutcome, describeStep, recordAsJson } from './print-run';
import { printable, textTable } from './terminal';

const HEADINGS = ['id', 'started', 'status', 'seconds', 'written', 'cluster', 'file'];

interface RunsOptions {
  limit: number;
  json?: boolean;
  log?: boolean;
}

export function registerRuns(program: Command): void {
  program
    .command('runs')
    .description('list past runs, the newest first, or show one')
    .argument('[what]', 'a folder, a job file, the id of a run, or "last"', '.')
    .option('--limit <runs>', 'how many to list', wholeNumber, 20)
    .option('--log', 'print the log of the run, or of the newest')
    .option('--json', 'print a line of JSON for each run')
    .action(runs);
}

async function runs(what: string, { limit, json, log }: RunsOptions): Promise<void> {
  const place = statSync(what, { throwIfNoEntry: false });
  const records = await (!place
    ? listRuns('.', { id: what === 'last' ? '' : what, limit: 1 })
    : place.isDirectory()
      ? listRuns(what, { limit })
      : listRuns(path.dirname(what), { file: what, limit }));
  const [newest] = records;
  if (!newest && !place && what !== 'last') {
    throw new PlainError(
      'config',
      `${what} is no file, folder or run of this project. "jobgraph runs" lists the runs.`,
    );
  }
  if (!newest) console.error('No run has been recorded here.');
  else if (log) process.stdout.write(printable(await readRunLog(newest)));
  else if (json) for (const record of records) console.log(JSON.stringify(recordAsJson(shownPath(record), record)));
  else if (place) console.log(textTable([HEADINGS, ...records.map(cellsOf)], Infinity));
  else console.log(describeRun(newest));
}

function cellsOf(record: RunRecord): string[] {
  const { id, kind, status, cluster } = record;
  return [
    id,
    startOf(record),
    kind === 'check' ? `check ${status}` : status,
    elapsedOf(record).toFixed(1),
    rowsText(record),
    cluster,
    shownPath(record),
  ];
}

function describeRun(record: RunRecord): string {
  return [
    `Run ${record.id}, started ${startOf(record)}`,
    ...describeParams(paramsOf(record)),
    ...record.steps.flatMap((step) => [
      describeStep(step),
      ...describeParams(step.params ?? {}),
      ...describeEvents(step),
    ]),
    ...describeEvents(record),
    describeOutcome(shownPath(record), record),
  ].join('\n');
}

function describeParams(params: ParamValues): string[] {
  return Object.entries(params).map(([name, value]) => printable(`  ${name} = ${JSON.stringify(value)}`));
}

function describeEvents(result: RunResult): string[] {
  const { batches, read, warnings, ports, rules, offenders, debug, written, marks, maintained = [] } = result;
  const events = [batches, read, warnings, ports, rules, offenders, debug, written, marks, maintained];
  return events.flat().flatMap((event) => describeEvent(event) ?? []);
}

/** In local time. Sweden's way to write it is ISO's. */
function startOf({ startedAt }: RunRecord): string {
  return new Date(startedAt).toLocaleString('sv');
}

function shownPath({ file }: RunRecord): string {
  return path.relative('.', file);
}
