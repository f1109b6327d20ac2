import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { isPipelineFile } from '../core/pipeline/model/pipeline';
import { TESTED_FORMATS } from '../core/catalog/formats/coverage';
import { PlainError } from '../core/run/failure';
import type { RunRecord, StepRecord } from '../core/run/record';
import { wentWell, type ResultStatus } from '../core/run/result';
import { logFileOf } from '../runner/history/history';
import type { PipelineObserver } from '../runner/pipelines/run-pipeline';
import { requirementsOf } from './requirements';
import { readParamsFile, withJobOptions, type JobOptions } from './job-options';
import { describeEvent, describeOutcome, describeStep, recordAsJson } from './print-run';
import { showProgress } from './terminal';
import { EXIT_CANCELLED, withRunner } from './with-runner';

const PIPELINE_OPTIONS = ['layer', 'from', 'to', 'retry'] as const;

interface RunOptions extends JobOptions {
  keepGoing?: boolean;
  check?: boolean;
  fullRefresh?: boolean;
  layer?: string;
  from?: string;
  to?: string;
  retry?: boolean;
  alerts: boolean;
}

export function registerRun(program: Command): void {
  withJobOptions(program.command('run'))
    .description('run jobs or pipelines in order, sharing one Spark where the cluster allows')
    .argument('<files...>', '*.job.json or *.pipeline.json files')
    .option('--keep-going', 'run the remaining files after one has failed')
    .option('--check', 'analyse a job and write nothing')
    .option('--full-refresh', 'rebuild from the start what incremental sources feed')
    .option('--layer <layer>', 'run one layer of a pipeline')
    .option('--from <date>', 'reprocess a pipeline from this day')
    .option('--to <date>', 'reprocess a pipeline up to and including this day')
    .option('--retry', "finish a pipeline's unfinished run, as the pipeline now stands")
    .option('--no-alerts', "post none of a pipeline's alerts")
    .action(run);
}

async function run(files: string[], options: RunOptions): Promise<void> {
  const { cluster, force, check, json, layer, from, to, retry } = options;
  refuseMisplacedOptions(files, options);
  const params = await readParamsFile(options.params);
  const period = (from ?? to) === undefined ? undefined : { from: from ?? '', to: to ?? '' };
  const requirements = await Promise.all(files.map(requirementsOf));
  // With the connectors of all the files, one Spark serves them in turn, and the views that they leave are kept. An
  // untested connector may not even download, which must fail its own job alone.
  const connectors = requirements
    .flatMap(({ formats }) => formats)
    .filter(({ format }) => TESTED_FORMATS.local.includes(format));

  await withRunner({ local: { connectors } }, async (runner, signal) => {
    let reason: string | undefined;
    for (const [index, file] of files.entries()) {
      if (reason) {
        const skipped = { file, status: 'skipped', error: null, seconds: 0, reason };
        console.log(json ? JSON.stringify(skipped) : `${file} was not run. ${reason}`);
        continue;
      }
      // A name that no file knows is a slip, which the runner refuses.
      const isMeant = (name: string): boolean =>
        requirements[index]?.params.has(name) || !requirements.some((other) => other.params.has(name));
      const paramTexts = Object.fromEntries(Object.entries(options.param ?? {}).filter(([name]) => isMeant(name)));
      const isRefreshed = requirements[index]?.canRefresh || !requirements.some(({ canRefresh }) => canRefresh);
      const request = {
        file,
        params,
        paramTexts,
        cluster,
        force,
        fullRefresh: isRefreshed ? options.fullRefresh : undefined,
      };
      const observer = { ...printingObserver(options), signal };
      const record = await (isPipelineFile(file)
        ? runner.runPipeline({ ...request, layer, period, retry, alerts: options.alerts }, observer)
        : runner.run({ ...request, check }, observer));
      report(file, record, json);
      if (!wentWell(record.status) || record.warning) process.exitCode = 1;
      if (signal.aborted) reason = 'The command was cancelled.';
      else if (!wentWell(record.status) && !options.keepGoing)
        reason = `${file} did not succeed. Add --keep-going to go on.`;
    }
    if (signal.aborted) process.exitCode = EXIT_CANCELLED;
  });
}

/** To ignore one would write more than was asked for. */
function refuseMisplacedOptions(files: string[], options: RunOptions): void {
  const [pipeline, job] = [files.find(isPipelineFile), files.find((file) => !isPipelineFile(file))];
  const misplaced = PIPELINE_OPTIONS.find((name) => options[name] !== undefined);
  if (job && misplaced)
    throw new PlainError('config', `--${misplaced} is for pipelines, and ${job} is a job. Run it apart.`);
  if (pipeline && options.check)
    throw new PlainError('config', `--check is for jobs. Use "jobgraph lint ${pipeline}".`);
}

function printingObserver({ json, verbose }: RunOptions): PipelineObserver {
  const print = json ? console.error : console.log;
  const printed = new Map<string, ResultStatus>();
  return {
    onUpdate(update) {
      showProgress(update, verbose);
      const words = describeEvent(update);
      if (words) print(words);
    },
    onStep(step: StepRecord) {
      if (printed.get(step.id) !== step.status) print(describeStep(step));
      printed.set(step.id, step.status);
    },
  };
}

function report(file: string, record: RunRecord, json: boolean | undefined): void {
  if (json) return console.log(JSON.stringify(recordAsJson(file, record)));
  (wentWell(record.status) ? console.log : console.error)(describeOutcome(file, record));
  const reachedSpark = record.error && !['lint', 'config', 'secret'].includes(record.error.kind);
  if (reachedSpark && existsSync(logFileOf(record))) console.error(`  The log is in ${logFileOf(record)}`);
}
