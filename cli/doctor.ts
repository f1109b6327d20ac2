import type { Command } from 'commander';
import { showProgress } from './terminal';
import { reportOutcome, withRunner } from './with-runner';

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check this machine and jobgraph.json, and say how to get what is missing')
    .option('--cluster <name>', 'also have this cluster compute a row')
    .action(({ cluster }: { cluster?: string }) =>
      withRunner({ local: { connectors: [] } }, async (runner, signal) => {
        for (const { name, ok, detail } of await runner.doctor('.')) {
          console.log(`${ok ? 'ok     ' : 'PROBLEM'}  ${name.padEnd(8)}  ${detail}`);
          if (!ok) process.exitCode = 1;
        }
        if (cluster) reportOutcome(await runner.testCluster('.', { cluster }, { signal, onUpdate: showProgress }));
      }),
    );
}
