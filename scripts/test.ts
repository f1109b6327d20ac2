/** `npm test`. `--fast` leaves out what needs Spark or a browser; `--full` runs the slower tests that `npm test` does not. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { failureOf } from '../core/run/failure';
import { withDefaults } from '../runner/config/settings';
import { sparkPython } from '../runner/setup/python-environment';
import { shortHash } from '../runner/system/short-hash';
import { oldestSparkPython, printPhases, pytestCommand, pythonWithTools } from './python-tools';

interface Tally {
  passed: number;
  failed: number;
}

interface VitestReport {
  numPassedTests: number;
  numFailedTests: number;
}

async function check([program = '', ...args]: string[], env: NodeJS.ProcessEnv = {}): Promise<Tally> {
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  await once(child, 'exit');
  return child.exitCode === 0 ? { passed: 1, failed: 0 } : { passed: 0, failed: 1 };
}

function nodeTool(script: string, ...args: string[]): string[] {
  return [process.execPath, path.join('node_modules', script), ...args];
}

async function pythonTool(...args: string[]): Promise<Tally> {
  return check([await pythonWithTools(), '-m', ...args]);
}

async function vitest(project: string, filters: string[] = [], env: NodeJS.ProcessEnv = {}): Promise<Tally> {
  const file = path.join('.scratch', `${project}-${shortHash(filters)}-results.json`);
  rmSync(file, { force: true });
  const reporting = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`];
  const whole = await check(nodeTool('vitest/vitest.mjs', 'run', '--project', project, ...reporting, ...filters), env);
  if (!existsSync(file)) return { passed: 0, failed: 1 };
  const report = JSON.parse(readFileSync(file, 'utf8')) as VitestReport;
  // A file that cannot be loaded fails the run without failing a test.
  return { passed: report.numPassedTests, failed: Math.max(report.numFailedTests, whole.failed) };
}

type Steps = Record<string, () => Promise<Tally>>;

const LINTERS: Steps = {
  Prettier: () => check(nodeTool('prettier/bin/prettier.cjs', '--check', '.')),
  ESLint: () => check(nodeTool('eslint/bin/eslint.js', '--max-warnings=0', '.')),
  tsc: () => check(nodeTool('typescript/bin/tsc')),
  'ruff check': () => pythonTool('ruff', 'check'),
  'ruff format': () => pythonTool('ruff', 'format', '--check'),
};

const embeddedPython = async (): Promise<string> => (await sparkPython(withDefaults(), printPhases)).python;

async function pytest(python: string, ...libraries: string[]): Promise<Tally> {
  const { command, env } = await pytestCommand(python, libraries);
  return check(command, env);
}

const PYTHON: Steps = {
  mypy: async () => pythonTool('mypy', '--python-executable', await embeddedPython()),
  pytest: async () => pytest(await embeddedPython()),
};

const UNIT_TESTS: Steps = { 'Unit tests': () => vitest('unit') };

const SPARK_AND_BROWSER: Steps = {
  'Spark tests': () => vitest('spark'),
  'Page tests': () => vitest('page'),
  'Editor tests': () => vitest('editor'),
};

/** These start Sparks and servers of their own, and take about as long as the other slow tests. */
const OWN_SPARKS = ['test/spark-full/servers/', 'test/spark-full/clusters/'];

const SERVERS_AND_CLUSTERS: Steps = {
  'pytest on Python 3.9': async () => pytest(await oldestSparkPython(), 'pyarrow==21.0.0'),
  'Cases on Spark 3.5 and Python 3.9': async () => {
    const env = { JOBGRAPH_PYTHON: await oldestSparkPython(), JOBGRAPH_TEST_SPARK: '3.5' };
    return vitest('spark', ['test/spark/cases.test.ts'], env);
  },
  'Tests on servers and clusters': () => vitest('spark-full', OWN_SPARKS),
};

const SLOW_SPARK: Steps = {
  'The matrix over Connect': () => vitest('spark', ['-t', 'in the matrix'], { JOBGRAPH_TEST_MATRIX: 'connect' }),
  'Slow Spark tests': () =>
    vitest(
      'spark-full',
      OWN_SPARKS.map((folder) => `--exclude=${folder}**`),
    ),
};

const SLOW_EDITOR: Steps = { 'Slow editor tests': () => vitest('editor-full') };

interface Outcome extends Tally {
  name: string;
  seconds: number;
}

async function runInTurn(steps: Steps): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const [name, step] of Object.entries(steps)) {
    console.log(`\n== ${name}`);
    const started = performance.now();
    const tally = await step().catch((error: unknown) => {
      console.error(failureOf(error).message);
      return { passed: 0, failed: 1 };
    });
    outcomes.push({ ...tally, name, seconds: Math.round((performance.now() - started) / 1000) });
  }
  return outcomes;
}

/** One Spark leaves a core half idle, so the lanes of a stage run side by side. */
async function runStages(...stages: Steps[][]): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const lanes of stages) outcomes.push(...(await Promise.all(lanes.map(runInTurn))).flat());
  const total = (key: keyof Tally): number => outcomes.reduce((sum, outcome) => sum + outcome[key], 0);
  const lines = outcomes.map(
    ({ name, failed, seconds }) => `${failed > 0 ? 'FAILED' : 'ok    '}  ${name} (${seconds} s)`,
  );
  console.log(`\n${lines.join('\n')}\n\n${total('passed')} passed, ${total('failed')} failed`);
  process.exitCode = total('failed') > 0 ? 1 : 0;
}

if (process.argv.includes('--full')) void runStages([SERVERS_AND_CLUSTERS, SLOW_SPARK], [SLOW_EDITOR]);
else if (process.argv.includes('--fast')) void runStages([LINTERS, UNIT_TESTS]);
// mypy comes first, since it installs the PySpark that the Spark tests will want.
else void runStages([{ ...PYTHON, ...UNIT_TESTS, ...LINTERS }, SPARK_AND_BROWSER]);
