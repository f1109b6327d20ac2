/** Times the first previewed rows from cold, against a bare PySpark script. See docs/performance.md. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { withDefaults } from '../runner/config/settings';
import { sparkEnvironment } from '../runner/config/spark-environment';
import { Runner } from '../runner/runner';
import { sparkPython } from '../runner/setup/python-environment';
import { killTree, startProcess } from '../runner/system/processes';
import { median } from './median';
import { secondsOf } from './warm-spark';

const ROUNDS = Number(process.argv.find((option) => /^\d+$/.test(option)) ?? 5);

const BARE_SCRIPT = `from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
print("rows", spark.read.csv("rows.csv", header=True, inferSchema=True).limit(20).collect())`;

const JOB = { version: 1, nodes: [{ id: 'rows', type: 'source', format: 'csv', path: 'rows.csv' }] };

function firstPreview(folder: string): Promise<number> {
  const runner = new Runner();
  const request = { file: path.join(folder, 'a.job.json'), text: JSON.stringify(JOB), node: 'rows', limit: 20 };
  return secondsOf(() => runner.preview(request)).finally(() => runner.dispose());
}

async function bareScript(folder: string): Promise<number> {
  const settings = withDefaults();
  const { python } = await sparkPython(settings, {});
  const env = { ...sparkEnvironment(settings, python), SPARK_LOCAL_IP: '127.0.0.1' };
  const started = performance.now();
  let seconds: number | undefined;
  const onLine = (line: string): void => {
    if (line.includes('rows [Row(')) seconds = (performance.now() - started) / 1000;
  };
  const { child, ended } = startProcess([python, '-c', BARE_SCRIPT], { cwd: folder, env, onLine });
  const { output } = await ended;
  killTree(child);
  if (seconds === undefined) throw new Error(output.join('\n'));
  return seconds;
}

async function main(): Promise<void> {
  const folder = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-'));
  const rows = Array.from({ length: 100 }, (_, id) => `${id},name ${id},${id}.50,2026-01-02\n`);
  writeFileSync(path.join(folder, 'rows.csv'), `id,name,amount,day\n${rows.join('')}`);
  const [ours, bare]: [number[], number[]] = [[], []];
  try {
    await firstPreview(folder);
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(await bareScript(folder));
      ours.push(await firstPreview(folder));
      console.error(`Round ${round + 1}: ${ours[round]?.toFixed(1)} s against ${bare[round]?.toFixed(1)} s`);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  const [mine, theirs] = [median(ours), median(bare)];
  console.log('| Jobgraph | Bare script | Ratio |\n|---|---|---|');
  console.log(`| ${mine.toFixed(1)} s | ${theirs.toFixed(1)} s | ${(mine / theirs).toFixed(2)}× |`);
}

void main();
