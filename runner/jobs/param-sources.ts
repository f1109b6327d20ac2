import path from 'node:path';
import { parseTests, testFileOf } from '../../core/job-tests/test-file';
import { findClusters } from '../config/find-clusters';
import { stepsRunning } from './job-warehouse';
import { readDocumentText } from '../system/read-text';

/** The name of a file that gives a job's parameter a value: a pipeline, the project's clusters, or the job's tests. */
export async function findParamSource(job: string, name: string): Promise<string | undefined> {
  const gives = ({ params = {} }: { params?: object }): boolean => Object.hasOwn(params, name);
  const pipeline = (await stepsRunning(job)).find(
    ({ pipeline, step }) => gives(step) || pipeline.params.some((param) => param.name === name),
  );
  if (pipeline) return path.basename(pipeline.file);
  const clusters = await findClusters(path.dirname(job)).catch(() => undefined);
  if (clusters?.file && clusters.all.some(({ profile }) => gives(profile))) return path.basename(clusters.file);
  const { tests } = parseTests(await readDocumentText(testFileOf(job)).catch(() => ''));
  return tests.some(gives) ? path.basename(testFileOf(job)) : undefined;
}
