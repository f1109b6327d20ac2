import path from 'node:path';
import { expect, test } from 'vitest';
import { readJob } from '../../../core/model/job';
import { warehouseOf } from '../../../runner/jobs/job-warehouse';
import { scratchFolder, type Files } from '../../support/scratch';

const JOB = readJob({ nodes: [{ id: 'rows', type: 'source', format: 'delta', path: 'bronze.orders' }] });
const PIPELINE = { warehouse: 'lake', steps: [{ id: 'a', layer: 'silver', type: 'job', job: 'jobs/a.job.json' }] };

test.each<[string, Files, boolean]>([
  ['a project', { 'jobgraph.json': {} }, true],
  ['a plain folder', {}, true],
  ['a plain folder in which the job has run', { 'jobs/.jobgraph/.gitignore': '*' }, true],
  ['another project', { 'jobs/jobgraph.json': {} }, false],
])('a job in a subfolder, and its pipeline in %s', async (_, files, isFound) => {
  const folder = scratchFolder({ 'sales.pipeline.json': PIPELINE, ...files });
  const home = await warehouseOf(path.join(folder, 'jobs', 'a.job.json'), JOB);
  expect(home?.folder).toBe(isFound ? folder : undefined);
});
