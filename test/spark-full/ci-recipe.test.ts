/** Runs the named steps of the workflow in docs/recipes/ci.md on pull requests to the orders example. */
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { jobgraph } from '../support/follow-page';
import { builtCli } from '../support/lsp-client';
import { pageFiles, wordsOf } from '../support/manual-page';
import { commit, git, repository } from '../support/repository';
import { scratchFolder, testRunner } from '../support/spark';

const JOB = 'my jobs/orders.job.json';
const ORIGINAL = readFileSync('examples/orders/orders.job.json', 'utf8');

const workflow = parse(pageFiles('recipes/ci.md')['.github/workflows/jobs.yml'] ?? '');
const steps = (workflow.jobs.check.steps as { name?: string; run: string }[]).filter(({ name }) => name);

/** As GitHub does, it stops at the first step that fails. */
async function pullRequest(before: string, after: string) {
  const [origin, folder] = [scratchFolder(), scratchFolder()];
  const filter = (file: string): boolean => !/^(out|\.jobgraph)$/.test(path.basename(file));
  cpSync('examples/orders', path.join(origin, path.dirname(JOB)), { recursive: true, filter });
  git(folder, 'clone', repository({}, {}, origin), '.');
  git(folder, 'checkout', '--detach');
  expect(ORIGINAL).toContain(before);
  commit(folder, { [JOB]: ORIGINAL.replace(before, after) });

  const tools = scratchFolder({ jobgraph: `#!/bin/sh\nexec "${process.execPath}" "${await builtCli()}" "$@"\n` });
  chmodSync(path.join(tools, 'jobgraph'), 0o755);
  const summary = path.join(tools, 'summary.md');
  const env = {
    ...process.env,
    PATH: `${tools}:${process.env.PATH}`,
    GITHUB_BASE_REF: 'main',
    GITHUB_STEP_SUMMARY: summary,
  };
  const read = (file: string): string => readFileSync(path.resolve(folder, file), 'utf8');
  for (const { name, run } of steps) {
    const [program, ...args] = wordsOf(run);
    // A step that is one command runs in this process, and so on the shared Spark.
    const { failed, text } =
      program === 'jobgraph' ? await jobgraph(args, folder, testRunner) : inBash(run, folder, env);
    if (failed) return { failure: `${name}: ${text}`, summary: read(summary), read };
  }
  return { failure: undefined, summary: read(summary), read };
}

function inBash(script: string, cwd: string, env: NodeJS.ProcessEnv): { failed: boolean; text: string } {
  const { status, stderr } = spawnSync('bash', ['-eo', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8' });
  return { failed: status !== 0, text: stderr };
}

test('a good change passes, and is listed in the summary', async () => {
  const { failure, summary, read } = await pullRequest('quantity * price', 'price * quantity');
  expect(failure).toBeUndefined();
  expect(summary).toMatch(/priced[^]*price \* quantity/);
  expect(read('reports/jobs.xml')).toContain('failures="0"');
});

test('a wrong formula fails the job tests', async () => {
  const { failure, read } = await pullRequest('quantity * price', 'quantity + price');
  expect(failure).toMatch(/^Job tests: [^]*total/);
  expect(read('reports/jobs.xml')).toContain('<failure');
});

test('a merge with no keys fails lint, after its change was listed', async () => {
  const { failure, summary } = await pullRequest(', "merge_keys": ["id"]', '');
  expect(failure).toMatch(/^Lint: [^]*merge-keys/);
  expect(summary).toContain('merge_keys');
});
