/** For benchmarks that time a job beside handwritten PySpark, in a runner's warm session. */
import { EVENT_PREFIX } from '../core/run/events';
import type { RunResult } from '../core/run/result';
import { plainScript } from '../runner/clusters/probe';
import { findCluster } from '../runner/config/find-clusters';
import type { Runner } from '../runner/runner';

export async function secondsOf(
  work: () => Promise<{ status: string; error?: { message: string } | null }>,
): Promise<number> {
  const started = performance.now();
  const { status, error } = await work();
  if (status !== 'succeeded') throw new Error(error?.message);
  return (performance.now() - started) / 1000;
}

/** The code finds `spark`. */
export async function runInSpark(runner: Runner, folder: string, code: string): Promise<RunResult> {
  const text = `from pyspark.sql import SparkSession, functions as F
spark = SparkSession.active()
${code}
print('${EVENT_PREFIX}{"type": "finished", "status": "succeeded", "seconds": 0}')`;
  return runner.lease(await findCluster(folder)).run(plainScript(text), {}, {});
}
