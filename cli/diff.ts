import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_SAMPLES, type DataOptions } from '../core/diff/comparison';
import { readParamsFile, withJobOptions, type JobOptions } from './job-options';
import { beyondJson, diffAsJson, diffAsMarkdown, diffAsWords } from './print-diff';
import { describeFailure } from './print-run';
import { showProgress } from './terminal';
import { EXIT_CANCELLED, withRunner } from './with-runner';

type Keys = Pick<DataOptions, 'key' | 'keys'>;

interface DiffOptions extends JobOptions {
  against: string;
  data?: boolean;
  key?: Keys;
  ignore?: string[];
  samples?: number;
  markdown?: boolean;
}

export function registerDiff(program: Command): void {
  const ofData = (flags: string, help: string): Option => new Option(flags, help).implies({ data: true });
  withJobOptions(program.command('diff'))
    .description('show what has changed in a job since a git ref, and what that does to its rows')
    .argument('<file>', 'a *.job.json file')
    .option('--against <ref>', 'a branch, a tag or a commit', 'HEAD')
    .option('--data', 'also run both versions, writing nothing, and compare each destination’s rows')
    .addOption(ofData('--key <columns>', 'pair rows by these, as in id,day or DESTINATION=id').argParser(addKey))
    .addOption(ofData('--ignore <columns>', 'leave these columns’ values out of the comparison').argParser(addColumns))
    .addOption(ofData('--samples <rows>', `rows to show of each kind (default: ${DEFAULT_SAMPLES})`).argParser(count))
    .addOption(new Option('--markdown', 'print Markdown, for a pull request').conflicts('json'))
    .action(diff);
}

async function diff(file: string, options: DiffOptions): Promise<void> {
  const { against: ref, cluster, force, param: paramTexts, key, ignore, json } = options;
  const data = options.data ? { ...key, ignore, samples: json ? 0 : options.samples } : undefined;
  const request = { file, ref, data, cluster, force, paramTexts, params: await readParamsFile(options.params) };
  await withRunner({ local: { connectors: [] } }, async (runner, signal) => {
    const outcome = await runner.compare(request, {
      signal,
      onUpdate: (update) => showProgress(update, options.verbose),
    });
    if (outcome.status === 'succeeded') {
      const { comparison } = outcome;
      if (!json) return console.log((options.markdown ? diffAsMarkdown : diffAsWords)(file, comparison));
      for (const line of beyondJson(comparison)) console.error(line);
      return console.log(diffAsJson(comparison));
    }
    if (outcome.status === 'failed') console.error(describeFailure(file, outcome.error));
    process.exitCode = outcome.status === 'failed' ? 1 : EXIT_CANCELLED;
  });
}

function addKey(text: string, { key, keys }: Keys = {}): Keys {
  const [, destination, columns = ''] = /^(?:([^=]+)=)?(.*)$/s.exec(text) ?? [];
  if (destination === undefined) return { keys, key: addColumns(columns, key) };
  return { key, keys: { ...keys, [destination.trim()]: columns === '' ? [] : addColumns(columns) } };
}

function addColumns(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.includes('')) throw new InvalidArgumentError('Name the columns, with commas between them.');
  return [...earlier, ...names];
}

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}
