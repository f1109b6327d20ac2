import { statSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { PlainError } from '../core/run/failure';
import { runScheduler } from '../runner/pipelines/scheduler';
import { describeOutcome } from './print-run';
import { printable } from './terminal';
import { withRunner } from './with-runner';

export function registerSchedule(program: Command): void {
  program
    .command('schedule')
    .description('run a folder’s pipelines when their schedules come due, until it is stopped')
    .argument('[folder]', 'where to look for *.pipeline.json files', '.')
    .option('--cluster <name>', 'a cluster from jobgraph.json')
    .action((folder: string, { cluster }: { cluster?: string }) => {
      if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
        throw new PlainError('config', `${folder} is not a folder. Name the one that holds the pipelines.`);
      }
      const say = (message: string): void => console.log(`${new Date().toISOString()} ${printable(message)}`);
      return withRunner({}, (runner, signal) =>
        runScheduler(path.resolve(folder), {
          say,
          signal,
          async run({ file, retry, dueAt }, onRecorded) {
            const name = path.relative(folder, file);
            say(`${name}: ${retry ? 'going on with the run that was interrupted' : 'starting'}.`);
            const record = await runner.runPipeline(
              { file, retry, cluster, alerts: true, dueAt },
              { signal, onRecorded },
            );
            say(describeOutcome(name, record));
            return record;
          },
        }),
      );
    });
}
