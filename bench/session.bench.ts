/** Times what the warm session saves and costs: previews, a second run, and cancellation. See docs/clusters.md. */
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
import { confArguments, sparkTool, withJars } from '../runner/setup/jars';
import { sparkPython } from '../runner/setup/python-environment';
import { median } from './median';

const ROUNDS = 9;
const WARM_UP_ROUNDS = 3;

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

/** Times a statement from inside the warm session, as a shell would run it. */
async function secondsInShell(statement: string): Promise<number> {
  const text = `import time
from pyspark.sql import SparkSession
spark = SparkSession.active()
started = time.perf_counter()
${statement}
print("took", time.perf_counter() - started)`;
  const lines: string[] = [];
  const lease = runner.lease(await findCluster(folder));
  const { error } = await lease.run(
    plainScript(text),
    {},
    { onUpdate: (update) => update.type === 'log' && lines.push(update.text) },
  );
  const [, seconds] = /^took (.*)/m.exec(lines.join('\n')) ?? [];
  if (!seconds) throw new Error(error?.message);
  return Number(seconds);
}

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
    await timeSecondRun();
  } finally {
    await runner.dispose();
    rmSync(folder, { recursive: true, force: true });
  }
}

void main();
