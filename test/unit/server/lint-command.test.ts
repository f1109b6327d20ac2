import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { flow } from '../../support/lint';
import { scratchFolder } from '../../support/scratch';
import { builtCli } from '../../support/lsp-client';

const RULE = { type: 'rule', rule: 'not_null', columns: ['id'] };
const cli = await builtCli();
const cwd = scratchFolder({
  'jobs/good.job.json': flow({ transforms: [RULE], source: { options: { password: 'hunter2' } } }),
  'jobs/deep/bad.job.json': flow({ transforms: [RULE, { type: 'filter', condition: 'qtty > 0' }] }),
  'empty/readme.txt': '',
  'quiet/jobgraph.json': '{ "lint": { "ignore": ["no-validations", "unknown-column"] } }',
  'quiet/deep/a.job.json': flow({ transforms: [{ type: 'debug' }], top: { lint: { ignore: ['debug-node'] } } }),
  'quiet/deep/b.job.json': flow({ transforms: [{ type: 'debug' }] }),
  'quiet/deep/c.job.json': flow({ transforms: [{ type: 'filter', condition: 'qtty > 0' }] }),
});
const lint = (...args: string[]) => spawnSync(process.execPath, [cli, 'lint', ...args], { cwd, encoding: 'utf8' });
const bad = path.join('jobs', 'deep', 'bad.job.json');

test('prints located problems for a folder, and fails on an error', () => {
  const { stdout, status } = lint('jobs');
  expect(status).toBe(1);
  const lines = stdout.split('\n');
  const at = lines.findIndex((line) => line.startsWith(`${bad}:13:66: error: `) && line.endsWith('[unknown-column]'));
  expect(lines[at + 1]?.slice(lines[at + 2]?.indexOf('^^^^')), stdout).toMatch(/^qtty/);
  expect(stdout).toContain('1 error and 1 warning in 2 files.');
  expect(stdout).not.toContain('hunter2');
});

test('passes with warnings', () => {
  expect(lint('jobs/good.job.json').status).toBe(0);
});

test('leaves out what a job or its project turns off, but no error', () => {
  expect(JSON.parse(lint('quiet', '--json').stdout)).toMatchObject([
    { file: expect.stringContaining('b.job'), code: 'debug-node' },
    { file: expect.stringContaining('c.job'), code: 'unknown-column' },
  ]);
});

test('prints one JSON array, in which a path with no job is an error', () => {
  const { stdout, status } = lint(bad, 'empty', 'gone.job.json', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toEqual([
    {
      file: bad,
      code: 'unknown-column',
      severity: 'error',
      message: expect.stringContaining('"qty"'),
      node: 's2',
      line: 13,
      column: 66,
    },
    expect.objectContaining({ file: 'empty', code: 'unreadable', node: null }),
    expect.objectContaining({ file: 'gone.job.json', code: 'unreadable' }),
  ]);
});

test('compile makes the folder of its output, and writes over no job', () => {
  const compileTo = (output: string) =>
    spawnSync(process.execPath, [cli, 'compile', 'jobs/good.job.json', '-o', output], { cwd, encoding: 'utf8' });
  expect(compileTo('built/good.py').status).toBe(0);
  expect(readFileSync(path.join(cwd, 'built/good.py'), 'utf8')).toContain('def build');
  expect(compileTo(bad).stderr).toContain('Name another file');
  expect(readFileSync(path.join(cwd, bad), 'utf8')).toContain('qtty');
});
