import { expect, test } from 'vitest';
import { fromDataFile, fromTemplate } from '../../core/edit/templates';
import { lintJob } from '../../core/diagnostics/lint-job';
import { diskFiles } from '../../runner/system/disk-files';
import { runJob, scratchFolder } from '../support/spark';

const ROWS_WRITTEN: Record<string, Record<string, number>> = {
  ingest: { good: 5, bad: 3, report: 3 },
  aggregate: { revenue: 3 },
  merge: { products: 3 },
};

// Those that load incrementally run in spark-full/load-templates.test.ts.
test.each(Object.keys(ROWS_WRITTEN))('the template %s has no problem, and runs at once', async (key) => {
  const { job, data } = fromTemplate(key, 'my {first} job');
  const folder = scratchFolder({ ...data, 'new.job.json': job });
  expect((await lintJob(job, diskFiles(folder))).problems).toEqual([]);
  const { error, written } = await runJob(folder, 'new.job.json');
  expect(error).toBeNull();
  expect(Object.fromEntries(written.map(({ node, rows }) => [node, rows]))).toEqual(ROWS_WRITTEN[key]);
});

test('a job made from a file reads it, whatever its name', async () => {
  const name = 'Sales [final] {x}.CSV';
  const folder = scratchFolder({ [name]: 'a;b\n1;2\n', 'new.job.json': fromDataFile(name, 'sales') ?? '' });
  expect(await runJob(folder, 'new.job.json')).toMatchObject({
    error: null,
    written: [{ path: 'out/sales', rows: 1 }],
  });
});
