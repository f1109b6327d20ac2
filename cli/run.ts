import path from 'node:path';
import type { Command } from 'commander';
import { formatOf } from '../core/catalog/formats/formats';
import { parseJob, type Job } from '../core/job/job';
import { asText } from '../core/job/json';
import type { RunRecord } from '../core/run/record';
import { wentWell, type RunUpdate } from '../core/run/result';
import { expandIncludes } from '../core/sparquet/includes';
import { diskFiles } from '../runner/disk-files';
import { logFileOf } from '../runner/history/history';
import { paramNamesOf } from '../runner/jobs/job-params';
import { readDocumentText } from '../runner/read-text';
import { readParamsFile, withJobOptions, type JobOptions } from './job-options';
import { describeEvent, describeOutcome, recordAsJson } from './print-run';
import { showProgress } from './terminal';
import { EXIT_CANCELLED, withRunner } from './with-runner';

interface RunOptions extends JobOptions {
  keepGoing?: boolean;
  check?: boolean;
}

export function registerRun(program: Command): void {
  withJobOptions(program.command('run'))
    .description('run jobs in order, sharing one Spark where the cluster allows')
    .argument('<files...>', '*.job.json files')
    .option('--keep-going', 'run the remaining files after one has failed')
    .option('--check', 'analyse everything and write nothing')
    .action(run);
}

async function run(files: string[], options: RunOptions): Promise<void> {
  const { cluster, force, check, json } = options;
  const params = await readParamsFile(options.params);
  const jobs = await Promise.all(files.map(glanceAt));
  const known = jobs.map(paramNamesOf);
  const onUpdate = (update: RunUpdate): void => {
    showProgress(update, options.verbose);
    const words = describeEvent(update);
    if (words) (json ? console.error : console.log)(words);
  };

  await withRunner({ local: { connectors: connectorsOf(jobs) } }, async (runner, signal) => {
    let reason: string | undefined;
    for (const [index, file] of files.entries()) {
      if (reason) {
        const skipped = { file, status: 'skipped', error: null, seconds: 0, reason };
        console.log(json ? JSON.stringify(skipped) : `${file} was not run. ${reason}`);
        continue;
      }
      // A name that no file knows is a slip, which the runner refuses.
      const isMeant = (name: string): boolean => known[index]?.has(name) || !known.some((names) => names.has(name));
      const paramTexts = Object.fromEntries(Object.entries(options.param ?? {}).filter(([name]) => isMeant(name)));
      const record = await runner.run({ file, params, paramTexts, cluster, force, check }, { signal, onUpdate });
      report(file, record, json);
      if (!wentWell(record.status) || record.warning) process.exitCode = 1;
      if (!wentWell(record.status) && !options.keepGoing)
        reason = `${file} did not succeed, and --keep-going was not given.`;
      if (signal.aborted) reason = 'The command was cancelled.';
    }
    if (signal.aborted) process.exitCode = EXIT_CANCELLED;
  });
}

/** A first look at a job, before it is checked. One that cannot be read is empty. */
async function glanceAt(file: string): Promise<Job> {
  const { job } = parseJob(await readDocumentText(file).catch(() => ''));
  return (await expandIncludes(job, diskFiles(path.dirname(file)))).job;
}

/** With the connectors of all the jobs, one Spark serves them in turn, and the views that they leave are kept. */
function connectorsOf(jobs: Job[]) {
  const nodes = jobs.length > 1 ? jobs.flatMap((job) => job.nodes) : [];
  // An untested connector may not even download, which must fail its own job alone.
  return nodes.flatMap((node) => formatOf(asText(node.values.format)) ?? []).filter((format) => format.tested);
}

function report(file: string, record: RunRecord, json: boolean | undefined): void {
  if (json) return console.log(JSON.stringify(recordAsJson(file, record)));
  (wentWell(record.status) ? console.log : console.error)(describeOutcome(file, record));
  const reachedSpark = record.error && !['lint', 'config', 'secret'].includes(record.error.kind);
  if (reachedSpark) console.error(`  The log is in ${logFileOf(record)}`);
}
