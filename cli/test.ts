import { statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { junitXml } from '../core/job-tests/junit';
import type { TestResult } from '../core/job-tests/results';
import { TEST_SUFFIX, testFileOf } from '../core/job-tests/test-file';
import { PlainError } from '../core/run/failure';
import { findFiles } from '../runner/system/find-files';
import { runJobTests } from '../runner/job-tests/run-tests';
import { printable, showProgress } from './terminal';
import { EXIT_CANCELLED, withRunner } from './with-runner';

export function registerTest(program: Command): void {
  program
    .command('test')
    .description('run job tests on the local Spark, touching no real source or destination')
    .argument('[paths...]', `*${TEST_SUFFIX} files, their jobs, or folders to search`, ['.'])
    .option('--junit <file>', 'also write the results as JUnit XML')
    .action(runTests);
}

async function runTests(paths: string[], { junit }: { junit?: string }): Promise<void> {
  const isFolder = (given: string): boolean => statSync(given, { throwIfNoEntry: false })?.isDirectory() === true;
  const files = (
    await Promise.all(paths.map((given) => (isFolder(given) ? findFiles(given, [TEST_SUFFIX]) : [testFileOf(given)])))
  ).flat();
  const suites: { file: string; results: TestResult[] }[] = [];
  await withRunner({}, async (runner, signal) => {
    for (const file of files) {
      const results = await runJobTests(runner, { file }, { signal, onUpdate: showProgress });
      suites.push({ file, results });
      for (const { name, status, failures } of results) {
        const details = failures.map(({ node, message }) =>
          `\n${node ? `${node}: ` : ''}${message}`.replaceAll('\n', '\n    '),
        );
        console.log(printable(`${status.padEnd(7)} ${file} › ${name}${details.join('')}`));
      }
    }
    if (signal.aborted) process.exitCode = EXIT_CANCELLED;
  });
  const all = suites.flatMap(({ results }) => results);
  // A run that tested nothing must not pass in CI.
  if (all.length === 0)
    throw new PlainError(
      'config',
      `There is no test in ${paths.map((given) => path.resolve(given)).join(', ')}. Tests are in *${TEST_SUFFIX} files.`,
    );
  const passed = all.filter(({ status }) => status === 'passed').length;
  console.log(`${passed} passed, ${all.length - passed} failed`);
  if (passed < all.length) process.exitCode ??= 1;
  if (junit) await mkdir(path.dirname(junit), { recursive: true }).then(() => writeFile(junit, junitXml(suites)));
}
