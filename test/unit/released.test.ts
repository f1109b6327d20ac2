/** Each folder of test/released holds files exactly as that release stored them. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseTests } from '../../core/job-tests/test-file';
import { lintJob } from '../../core/diagnostics/lint-job';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { diskFiles } from '../../runner/system/disk-files';
import { listRuns } from '../../runner/history/history';
import { scratchFolder } from '../support/scratch';

describe.each(readdirSync('test/released'))('what %s stored', (release) => {
  const folder = path.resolve('test/released', release);
  const stored = (suffix: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith(suffix))
      .map((name) => path.join(folder, name))
      .map((file) => ({ file, text: readFileSync(file, 'utf8'), files: diskFiles(path.dirname(file)) }));

  test('opens with no error or warning: jobs, and pipelines with their published notebooks', async () => {
    const checked = await Promise.all([
      ...stored('.job.json').map(({ text, files }) => lintJob(text, files)),
      ...stored('.pipeline.json').map(({ text, files }) => lintPipeline(text, files)),
    ]);
    expect(checked.length).toBeGreaterThan(2);
    expect(checked.flatMap(({ problems }) => problems.filter(({ severity }) => severity !== 'info'))).toEqual([]);
  });

  test('has all of its job tests', () => {
    const { text } = stored('.job.test.json')[0]!;
    expect(parseTests(text)).toMatchObject({ tests: JSON.parse(text).tests });
  });

  test('has all of its history', async () => {
    const project = scratchFolder();
    cpSync(path.join(folder, 'runs'), path.join(project, '.jobgraph/runs'), { recursive: true });
    const records = readdirSync(path.join(folder, 'runs')).map((name) => {
      const { owner, file, ...record } = JSON.parse(readFileSync(path.join(folder, 'runs', name), 'utf8'));
      return { ...record, file: path.join(project, file) };
    });
    expect((await listRuns(project)).reverse()).toMatchObject(records);
  });
});
