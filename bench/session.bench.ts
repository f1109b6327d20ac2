/** Times what the warm session saves and costs: previews, a second run, cancellation and memory. See docs/performance.md. */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { compileToPySpark } from '../core/codegen/compile';
import { DEFAULT_PREVIEW_ROWS } from '../core/run/preview';
import { findCluster } from '../runner/config/find-clusters';
import { connectorNeeds } from '../runner/execution/execution';
import { plainScript } from '../runner/clusters/probe';
import { prepareJob } from '../runner/jobs/prepare';
import { runProcess } from '../runner/system/processes';
import { Runner } from '../runner/runner';
import { sparkEnvironment } from '../runner/config/spark-environment';
import { withDefaults } from '../runner/config/settings';
import { confArguments } from '../runner/config/spark-submit';
import { sparkTool, withJars } from '../runner/setup/jars';
import { sparkPython } from '../runner/setup/python-environment';
import { median } from './median';

const ROUNDS = 9;
const WARM_UP_ROUNDS = 3;
const MEMORY_RUNS = 50;

const folder = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-'));
const data = JSON.stringify(path.join(folder, 'rows'));
const runner = new Runner();

const SOURCE = { id: 'rows', type: 'source', format: 'parquet', path: 'rows' };
const TOTALS = 'SELECT customer, sum(amount) AS total FROM t GROUP BY customer';

const PREVIEWS = {
  'a filter': {
    step: { type: 'filter', condition: 'amount > 500' },
    byHand: `spark.read.parquet(${data}).filter("amount > 500")`,
  },
  'a total of all rows': {
    step: { type: 'sql', view_name: 't', query: TOTALS },
    byHand: `spark.sql("${TOTALS.replace('FROM t', 'FROM {t}')}", t=spark.read.parquet(${data}))`,
  },
};

async function secondsOf(work: () => Promise<{ status: string }>, expected = 'succeeded'): Promise<number> {
  const started = performance.now();
  const outcome = await work();
  if (outcome.status !== expected) throw new Error(JSON.stringify(outcome));
  return (performance.now() - started) / 1000;
}

/** Runs Python inside the warm session, and gives the number that it leaves in `figure`. */
async function figureInShell(code: string): Promise<number> {
  const text = `import time
from pyspark.sql import SparkSession
spark = SparkSession.active()
${code}
print("figure", figure)`;
  const lines: string[] = [];
  const lease = runner.lease(await findCluster(folder));
  const { error } = await lease.run(
    plainScript(text),
    {},
    { onUpdate: (update) => update.type === 'log' && lines.push(update.text) },
  );
  const [, figure] = /^figure (.*)/m.exec(lines.join('\n')) ?? [];
  if (!figure) throw new Error(error?.message);
  return Number(figure);
}

const secondsInShell = (statement: string): Promise<number> =>
  figureInShell(`started = time.perf_counter()\n${statement}\nfigure = time.perf_counter() - started`);

/** Spark lets go of a broadcast only after a collection has found it unused, so there are several. */
const MEGABYTES_KEPT = `import gc, resource
java = spark._jvm.java.lang
for _ in range(3):
    gc.collect()
    java.System.gc()
    time.sleep(0.5)
heap = java.Runtime.getRuntime().totalMemory() - java.Runtime.getRuntime().freeMemory()
figure = (heap + resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024) / 2**20`;

function printRow(what: string, ours: number, other: string, theirs: number, ratio: string): void {
  console.log(`| ${what} | ${ours.toFixed(2)} s | ${other}: ${theirs.toFixed(2)} s | ${ratio} |`);
}

async function timePreviews(): Promise<void> {
  const columns = `"id", "id % 5000 AS customer", "double(id % 1000) AS amount", "md5(string(id)) AS note"`;
  await secondsInShell(`spark.range(2_000_000).selectExpr(${columns}).write.parquet(${data})`);
  for (const [name, { step, byHand }] of Object.entries(PREVIEWS)) {
    const text = JSON.stringify({ version: 1, nodes: [SOURCE, { id: 'step', input: 'rows', ...step }] });
    const [ours, shell]: [number[], number[]] = [[], []];
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      ours.push(await secondsOf(() => runner.preview({ file: path.join(folder, 'a.job.json'), text, node: 'step' })));
      shell.push(await secondsInShell(`${byHand}.limit(${DEFAULT_PREVIEW_ROWS}).collect()`));
    }
    const [mine = NaN, theirs = NaN] = [ours, shell].map((times) => median(times.slice(WARM_UP_ROUNDS)));
    printRow(`Preview after ${name}`, mine, '`limit().collect()`', theirs, `${(mine / theirs).toFixed(2)}× the time`);
  }
}

async function timeCancellation(): Promise<void> {
  const query = 'SELECT max(crc32(string(id))) AS digest FROM range(0, 1000000000000, 1, 64)';
  const out = { id: 'out', type: 'destination', input: 'step', format: 'parquet', path: 'never' };
  const text = JSON.stringify({ version: 1, nodes: [SOURCE, { id: 'step', type: 'sql', input: 'rows', query }, out] });
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    const signal = AbortSignal.timeout(3_000);
    times.push(
      (await secondsOf(() => runner.run({ file: path.join(folder, 'a.job.json'), text }, { signal }), 'cancelled')) - 3,
    );
  }
  console.log(`| Cancelling a write, the slowest of 3 | ${Math.max(...times).toFixed(2)} s | | |`);
}

async function measureMemory(): Promise<void> {
  await secondsInShell(`spark.range(100).write.parquet(${JSON.stringify(path.join(folder, 'few'))})`);
  const nodes = [
    { ...SOURCE, path: 'few' },
    { id: 'once', type: 'rule', input: 'rows', rule: 'unique', columns: ['id'] },
    { id: 'out', type: 'destination', input: 'once', format: 'parquet', path: 'copy' },
  ];
  const request = { file: path.join(folder, 'a.job.json'), text: JSON.stringify({ version: 1, nodes }) };
  const keptAfterRuns = async (): Promise<number> => {
    for (let run = 0; run < MEMORY_RUNS; run++) await secondsOf(() => runner.run(request));
    return figureInShell(MEGABYTES_KEPT);
  };
  const [before, after] = [await keptAfterRuns(), await keptAfterRuns()];
  const each = ((after - before) / MEMORY_RUNS).toFixed(2);
  console.log(`| Memory kept for each run | ${each} MB | ${before.toFixed(0)} → ${after.toFixed(0)} MB | |`);
}

async function timeSecondRun(): Promise<void> {
  cpSync('examples/orders/data', path.join(folder, 'data'), { recursive: true });
  const file = path.join(folder, 'orders.job.json');
  cpSync('examples/orders/orders.job.json', file);
  await secondsOf(() => runner.run({ file, samples: true }));
  const ours = await secondsOf(() => runner.run({ file, samples: true }));
  await runner.stopSessions();

  const settings = withDefaults();
  const { python, sparkVersion } = await sparkPython(settings, {});
  const script = compileToPySpark((await prepareJob({ file })).job, { standalone: true });
  writeFileSync(path.join(folder, 'orders.py'), script.text);
  const options = confArguments(await withJars(connectorNeeds(script, sparkVersion), settings, python, {}));
  const env = { ...sparkEnvironment(settings, python), SPARK_LOCAL_IP: '127.0.0.1' };
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
  const submitted = await secondsOf(async () => {
    const { code } = await runProcess([...sparkTool(python, 'spark-submit'), ...options, 'orders.py'], {
      cwd: folder,
      env,
      signal: stop.signal,
    });
    return { status: code === 0 ? 'succeeded' : `spark-submit ended with ${code}` };
  });
  printRow('Second run of the example', ours, 'spark-submit', submitted, `${(submitted / ours).toFixed(1)}× as fast`);
}

async function main(): Promise<void> {
  console.log(`On ${availableParallelism()} cores.\n\n| What | Jobgraph | Against | Ratio |\n|---|---|---|---|`);
  try {
    await timePreviews();
    await timeCancellation();
    await measureMemory();
    await timeSecondRun();
  } finally {
    await runner.dispose();
    rmSync(folder, { recursive: true, force: true });
  }
}

void main();
