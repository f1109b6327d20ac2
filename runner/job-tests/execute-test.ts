import type { Job } from '../../core/model/job';
import { compileTest } from '../../core/job-tests/compile-test';
import type { JobTest } from '../../core/job-tests/test-file';
import { table, type Table } from '../../core/run/events';
import type { RunResult, RunUpdate } from '../../core/run/result';
import { findCluster } from '../config/find-clusters';
import type { Lease } from '../clusters/lease';
import { failedResult, runJobScript } from '../jobs/run-script';
import type { Runner } from '../runner';
import type { Observer } from '../system/observer';

export interface Executed {
  result: RunResult;
  /** The rows of the nodes that were looked at, or else of the destinations that were written. */
  tables: Map<string, Table>;
}

/** The local Spark, with the project's settings for it. A profile's commands have no part in a test. */
export async function testLease(runner: Runner, folder: string): Promise<Lease> {
  const cluster = await findCluster(folder, 'local');
  return runner.lease(cluster.profile.type === 'local' ? cluster : { ...cluster, profile: { type: 'local' } }, {
    use: 'running',
  });
}

/** Runs a job on a test's rows. It never rejects. */
export async function executeTest(
  lease: Lease,
  job: Job,
  test: Pick<JobTest, 'sources' | 'destinations' | 'params'>,
  nodes: string[] | undefined,
  observer: Observer,
): Promise<Executed> {
  const tables = new Map<string, Table>();
  const onUpdate = (update: RunUpdate): void => {
    if (update.type === 'result') tables.set(update.node, table.parse(update.value));
    else observer.onUpdate?.(update);
  };
  try {
    const script = compileTest(job, test, nodes);
    const params = { run_id: 'test', ...test.params };
    return {
      result: await runJobScript(lease, { job, script, params }, { signal: observer.signal, onUpdate }),
      tables,
    };
  } catch (error) {
    const result = failedResult(error);
    return { result: { ...result, error: { ...result.error, kind: 'config' } }, tables };
  }
}
