import { Command } from 'commander';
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

export function createProgram(): Command {
  const program = new Command('jobgraph').description(description).version(version);
  program.showHelpAfterError('Add --help to see the usage.');
  for (const register of COMMANDS) register(program);
  return program;
}
