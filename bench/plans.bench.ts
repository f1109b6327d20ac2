/** Times jobs whose plans double with every level against the same in plain PySpark. See docs/performance.md. */
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Runner } from '../runner/runner';
import { DEEP_SHAPES, deepNodes, LAST_FILTER, type DeepShape } from './deep-jobs';
import { median } from './median';
import { runInSpark, secondsOf } from './warm-spark';

const { values: options } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    // Each shape, with the depth at which to compare it.
    shapes: { type: 'string', default: 'unions:8,joins:8,cases:12' },
  },
});

/** So few that nearly all the time goes on planning. */
const ROWS = 1_000;
const DEEPEST = 30;

const folder = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-')).replaceAll(path.sep, '/');
const runner = new Runner();

const python = (code: string): Promise<number> => secondsOf(() => runInSpark(runner, folder, code));

function runOurs(shape: DeepShape, depth: number, check = false): Promise<number> {
  const nodes = [
    { id: 'level0', type: 'source', format: 'parquet', path: 'rows' },
    ...deepNodes(shape, depth),
    { id: 'out', type: 'destination', input: 'kept', format: 'parquet', path: 'ours' },
  ];
  const text = JSON.stringify({ version: 1, nodes });
  return secondsOf(() => runner.run({ file: `${folder}/deep.job.json`, text, check }));
}

const runPlain = (shape: DeepShape, depth: number): Promise<number> =>
  python(`df = spark.read.parquet("${folder}/rows")
for _ in range(${depth}):
    df = ${shape.python}
df.filter("${LAST_FILTER}").write.mode("overwrite").parquet("${folder}/plain")`);

async function compare(shape: DeepShape, depth: number): Promise<void> {
  await runOurs(shape, 5); // To warm up.
  await runPlain(shape, 5);
  const contenders = [runOurs, runPlain].map((run) => ({ run, times: [] as number[] }));
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const { run, times } of round % 2 ? contenders.toReversed() : contenders) times.push(await run(shape, depth));
    console.error(
      `${shape.title}, round ${round}: ${contenders.map(({ times }) => times.at(-1)?.toFixed(2)).join(' / ')} s`,
    );
  }
  await python(`ours, plain = (sorted(spark.read.parquet(f"${folder}/{name}").collect()) for name in ("ours", "plain"))
assert ours == plain, "The rows differ."`);
  const [ours = NaN, plain = NaN] = contenders.map(({ times }) => median(times));
  const seconds = [ours, plain, await runOurs(shape, DEEPEST), await runOurs(shape, DEEPEST, true)];
  const cells = seconds.map((time) => `${time.toFixed(1)} s`).toSpliced(2, 0, `${(ours / plain).toFixed(2)}×`);
  console.log(`| ${shape.title} | ${depth} | ${cells.join(' | ')} |`);
}

async function main(): Promise<void> {
  console.log(`On ${availableParallelism()} cores, with ${ROWS.toLocaleString('en')} rows.\n`);
  console.log(`| Job | Depth | Jobgraph | Plain Spark | Ratio | ${DEEPEST} deep | Its check |\n${'|---'.repeat(7)}|`);
  try {
    await python(
      `spark.range(${ROWS}, numPartitions=1).selectExpr("id", "id % 100 AS x").write.parquet("${folder}/rows")`,
    );
    for (const [name, depth] of options.shapes.split(',').map((each) => each.split(':')))
      await compare(DEEP_SHAPES[name as keyof typeof DEEP_SHAPES], Number(depth));
  } finally {
    await runner.dispose();
    rmSync(folder, { recursive: true, force: true });
  }
}

void main();
