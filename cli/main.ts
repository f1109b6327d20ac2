import { Command } from 'commander';
import { failureOf } from '../core/run/failure';
import { description, version } from '../package.json';
import { registerCompile } from './compile';
import { registerDiff } from './diff';
import { registerDoctor } from './doctor';
import { registerImport } from './import';
import { registerLineage } from './lineage';
import { registerLint } from './lint';
import { registerLsp } from './lsp';
import { registerPreview } from './preview';
import { registerPublish } from './publish';
import { registerRun } from './run';
import { registerRuns } from './runs';
import { registerSchedule } from './schedule';
import { registerSetup } from './setup';
import { registerState } from './state';
import { registerSuggest } from './suggest';
import { registerTest } from './test';
import { registerTrace } from './trace';

const COMMANDS = [
  registerLint,
  registerLineage,
  registerCompile,
  registerImport,
  registerRun,
  registerPreview,
  registerDiff,
  registerTrace,
  registerSuggest,
  registerTest,
  registerRuns,
  registerState,
  registerPublish,
  registerSchedule,
  registerSetup,
  registerDoctor,
  registerLsp,
];

// A reader such as `head` may leave early. A run must still reach its end, and stop its cluster.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const program = new Command('jobgraph').description(description).version(version);
program.showHelpAfterError('Add --help to see the usage.');
for (const register of COMMANDS) register(program);

program.parseAsync().catch((error: unknown) => {
  console.error(failureOf(error).message);
  process.exitCode = 1;
});
