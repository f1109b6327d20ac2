/** `npm test`: every check. `--fast` leaves out what needs Spark or a browser; `--spark35` runs the cases on Spark 3.5. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { failureOf } from '../core/run/failure';

import { withDefaults } from '../runner/settings';
import { sparkPython } from '../runner/setup/python-environment';
import { printPhases, pythonWith, pythonWithTools } from './python-tools';

const SPARK_35 = 'pyspark==3.5.10';

interface Tally {
  passed: number;
  failed: number;
}

interface VitestReport {
  numPassedTests: number;
  numFailedTests: number;
}

function check([program = '', ...args]: string[], env: NodeJS.ProcessEnv = {}): Tally {
  const { status } = spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  return status === 0 ? { passed: 1, failed: 0 } : { passed: 0, failed: 1 };
}

function nodeTool(script: string, ...args: string[]): string[] {
  return [process.execPath, path.join('node_modules', script), ...args];
}

async function pythonTool(...args: string[]): Promise<Tally> {
  return check([await pythonWithTools(), '-m', ...args]);
}

function vitest(project: string, filters: string[] = [], env: NodeJS.ProcessEnv = {}): Tally {
  const file = path.join('.scratch', `${project}-results.json`);
  rmSync(file, { force: true });
  const reporting = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`];
  const whole = check(nodeTool('vitest/vitest.mjs', 'run', '--project', project, ...reporting, ...filters), env);
  if (!existsSync(file)) return { passed: 0, failed: 1 };
  const report = JSON.parse(readFileSync(file, 'utf8')) as VitestReport;
  // A file that cannot be loaded fails the run without failing a test.
  return { passed: report.numPassedTests, failed: Math.max(report.numFailedTests, whole.failed) };
}

type Steps = Record<string, () => Tally | Promise<Tally>>;

const FAST: Steps = {
  Prettier: () => check(nodeTool('prettier/bin/prettier.cjs', '--check', '.')),
  ESLint: () => check(nodeTool('eslint/bin/eslint.js', '--max-warnings=0', '.')),
  tsc: () => check(nodeTool('typescript/bin/tsc')),
  'ruff check': () => pythonTool('ruff', 'check'),
  'ruff format': () => pythonTool('ruff', 'format', '--check'),
  'Unit tests': () => vitest('unit'),
};

const ALL: Steps = {
  ...FAST,
  mypy: async () => pythonTool('mypy', '--python-executable', (await sparkPython(withDefaults(), printPhases)).python),
  'Spark tests': () => vitest('spark'),
  'Editor tests': () => vitest('editor'),
};

const ON_SPARK_35: Steps = {
  'Cases on Spark 3.5': async () => {
    const env = { JOBGRAPH_PYTHON: await pythonWith([SPARK_35]), JOBGRAPH_TEST_SPARK: '3.5' };
    return vitest('spark', ['test/spark/cases.test.ts'], env);
  },
};

async function runSteps(steps: Steps): Promise<void> {
  const total: Tally = { passed: 0, failed: 0 };
  const summary: string[] = [];
  for (const [name, step] of Object.entries(steps)) {
    console.log(`\n== ${name}`);
    const started = performance.now();
    const { passed, failed } = await Promise.resolve()
      .then(step)
      .catch((error: unknown) => {
        console.error(failureOf(error).message);
        return { passed: 0, failed: 1 };
      });
    total.passed += passed;
    total.failed += failed;
    summary.push(
      `${failed > 0 ? 'FAILED' : 'ok    '}  ${name} (${Math.round((performance.now() - started) / 1000)} s)`,
    );
  }
  console.log(`\n${summary.join('\n')}\n\n${total.passed} passed, ${total.failed} failed`);
  process.exitCode = total.failed > 0 ? 1 : 0;
}

void runSteps(process.argv.includes('--fast') ? FAST : process.argv.includes('--spark35') ? ON_SPARK_35 : ALL);
