import type { Command } from 'commander';
import { showProgress } from './terminal';
import { reportOutcome, withRunner } from './with-runner';

export function registerSetup(program: Command): void {
  program
    .command('setup')
    .description('install the embedded Spark and Delta Lake now, as the first run would')
    .option('--verbose', "also print pip's and Spark's logs")
    .action(({ verbose }: { verbose?: boolean }) =>
      withRunner({}, async (runner, signal) => {
        reportOutcome(await runner.setup({ signal, onUpdate: (update) => showProgress(update, verbose) }));
      }),
    );
}
