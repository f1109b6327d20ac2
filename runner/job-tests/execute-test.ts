import type { Job } from '../../core/job/job';
import { compileTest } from '../../core/job-tests/compile-test';
import type { JobTest } from '../../core/job-tests/test-file';
import { locateError } from '../../core/pyspark/locate-error';
import { table, type Table } from '../../core/run/events';
import type { RunResult, RunUpdate } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { failedResult } from '../jobs/execute';
import type { Watch } from '../watch';

export interface Executed {
  result: RunResult;
  /** The rows of the nodes that were looked at, or else of the destinations that were written. */
  tables: Map<string, Table>;
}

/** Runs a job on a test's rows. It never rejects. */
export async function executeTest(
  lease: Lease,
  job: Job,
  { sources, params }: Pick<JobTest, 'sources' | 'params'>,
  nodes: string[] | undefined,
  watch: Watch,
): Promise<Executed> {
  const tables = new Map<string, Table>();
  const onUpdate = (update: RunUpdate): void => {
    if (update.type === 'result') tables.set(update.node, table.parse(update.value));
    else watch.onUpdate?.(update);
  };
  try {
    const script = compileTest(job, sources, nodes);
    const result = await lease.run(script, { params }, { signal: watch.signal, onUpdate });
    const node = result.error ? locateError(job, script, result.error)?.node : undefined;
    return { result: { ...result, error: result.error && { ...result.error, node } }, tables };
  } catch (error) {
    const result = failedResult(error);
    return { result: { ...result, error: { ...result.error, kind: 'config' } }, tables };
  }
}
