/** Compiled scripts, run by hand where nothing of Jobgraph's is installed. */
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { withDefaults } from '../../../runner/config/settings';
import { sparkPython } from '../../../runner/setup/python-environment';
import { oldestSparkPython } from '../../../scripts/python-tools';
import { jsonDestination, linked, writtenRows } from '../../support/jobs';
import { scratchFolder, writeFiles } from '../../support/scratch';
import { quickStart } from '../../support/servers';

const run = promisify(execFile);
const environment = async (): Promise<NodeJS.ProcessEnv> => ({ ...process.env, ...(await quickStart()) });

const JOB = {
  version: 1,
  params: { least: { type: 'integer', default: 0 } },
  nodes: linked(
    { id: 'in', type: 'source', format: 'csv', path: 'data/in.csv' },
    { id: 'large', type: 'filter', condition: 'amount >= {least}' },
    { id: 'known', type: 'rule', rule: 'not_null', columns: ['zip'] },
    jsonDestination('main'),
  ),
};
const ROWS = [{ zip: '01067', amount: 20 }];

const PYTHONS = {
  'the embedded Spark': async () => (await sparkPython(withDefaults(), {})).python,
  'Python 3.9 with Spark 3.5': oldestSparkPython,
};

const newProject = (): string =>
  scratchFolder({
    'project/a.job.json': JSON.stringify(JOB),
    'project/data/in.csv': 'zip,amount\n01067,20\n99999,1\n',
  });

const compile = (root: string, ...options: string[]) =>
  run(process.execPath, [path.resolve('dist/cli.js'), 'compile', 'a.job.json', ...options], {
    cwd: path.join(root, 'project'),
    maxBuffer: 2 ** 24,
  });

let wheel: string;

beforeAll(async () => {
  await run('npm', ['run', 'build']);
  const folder = scratchFolder();
  await run(await PYTHONS['the embedded Spark'](), ['-m', 'pip', 'wheel', '-q', '-w', folder, './python']);
  wheel = path.join(folder, readdirSync(folder)[0]!);
});

describe.concurrent.each(Object.entries(PYTHONS))('on %s', (_, findPython) => {
  test.each([[['-o', 'job.py']], [['--standalone', '-o', 'job.py']]])(
    'compile %j runs after a move',
    async (options) => {
      const root = newProject();
      await compile(root, ...options);
      const moved = path.join(root, 'moved [1]');
      renameSync(path.join(root, 'project'), moved);
      expect(existsSync(path.join(moved, 'jobgraph_runtime'))).toBe(!options.includes('--standalone'));
      const script = [path.join(moved, 'job.py'), '--param', 'least=5'];
      const { stdout } = await run(await findPython(), script, { cwd: scratchFolder(), env: await environment() });
      expect(stdout).toMatch(/main: wrote 1 rows to out\/main \(overwrite\)\nThe run succeeded/);
      expect(writtenRows(moved, 'out/main')).toEqual(ROWS);
    },
  );

  test('the wheel runs a script from standard output', async () => {
    const [root, python] = [newProject(), await findPython()];
    writeFiles(root, { 'scripts/job.py': (await compile(root)).stdout });
    await run(python, ['-m', 'pip', 'install', '-q', '--target', 'site', wheel], { cwd: root });
    const script = ['scripts/job.py', '--base-path', 'project', '--param', 'least=5'];
    await run(python, script, { cwd: root, env: { ...(await environment()), PYTHONPATH: path.join(root, 'site') } });
    expect(writtenRows(root, 'project/out/main')).toEqual(ROWS);
  });
});

test('a script is the same in two checkouts', async () => {
  const [first, second] = await Promise.all([compile(newProject()), compile(newProject())]);
  expect(first.stdout).toBe(second.stdout);
});

test('a script that needs another version of the runtime is named when it is replaced, and says so itself', async () => {
  const root = newProject();
  writeFiles(root, {
    'project/old.py': (await compile(root)).stdout.replace(/require_version\(".*"\)/, 'require_version("0.9")'),
  });
  expect((await compile(root, '-o', 'job.py')).stderr).toMatch(/^old\.py shares the runtime .* Compile it again\.\n$/);
  await expect(run(await PYTHONS['the embedded Spark'](), [path.join(root, 'project/old.py')])).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^This script needs version 0\.9 of jobgraph_runtime, but .* Compile every script/),
  });
});

test('a folder of the user’s that has the runtime’s name is left alone', async () => {
  const root = newProject();
  cpSync(path.join(root, 'project/data'), path.join(root, 'project/jobgraph_runtime'), { recursive: true });
  await expect(compile(root, '-o', 'job.py')).rejects.toThrow(/is not a copy of the runtime/);
  expect(readdirSync(path.join(root, 'project/jobgraph_runtime'))).toEqual(['in.csv']);
});
