/** Times a merge by key against the MERGE that an engineer would write, in one warm Spark. See docs/performance.md. */
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { delta, iceberg } from '../core/catalog/formats/tables';
import type { RunResult } from '../core/run/result';
import { Runner } from '../runner/runner';
import { median } from './median';
import { runInSpark, secondsOf } from './warm-spark';

const NEWEST = 'SELECT *, row_number() OVER (PARTITION BY id ORDER BY seq DESC) AS place FROM changes';
const INSERT = 'WHEN NOT MATCHED THEN INSERT *';

const MERGES = {
  key: { fields: {}, byHand: `changes AS S ON T.id = S.id WHEN MATCHED THEN UPDATE SET * ${INSERT}` },
  sequence: {
    fields: { sequence_by: 'seq' },
    byHand: `(SELECT * EXCEPT (place) FROM (${NEWEST}) WHERE place = 1) AS S ON T.id = S.id WHEN MATCHED AND S.seq >= T.seq THEN UPDATE SET * ${INSERT}`,
  },
};

const { values: options } = parseArgs({
  options: {
    rows: { type: 'string', default: '2000000' },
    rounds: { type: 'string', default: '5' },
    merges: { type: 'string', default: 'delta:key,delta:sequence,iceberg:key,iceberg:sequence' },
  },
});
const [rows, rounds] = [Number(options.rows), Number(options.rounds)];

const folder = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-')).replaceAll(path.sep, '/');
const runner = new Runner({ local: { connectors: [delta, iceberg] } });

const runPython = (code: string): Promise<RunResult> =>
  runInSpark(
    runner,
    folder,
    `for key, value in {"": "org.apache.iceberg.spark.SparkCatalog", ".type": "hadoop", ".warehouse": "${folder}", ".cache-enabled": "false"}.items():
    spark.conf.set(f"spark.sql.catalog.bench{key}", value)
def orders(ids, seq):
    return ids.selectExpr("id", f"{seq} AS seq", "id % 5000 AS customer", f"double((id + {seq}) % 1000) AS amount", f"md5(string(id + {seq})) AS note")
${code}`,
  );

/** Each round changes a twentieth of the rows, spread over all files, and adds a hundredth. */
const WRITE_CHANGES = `for round in range(${rounds + 1}):
    new = spark.range(${rows} + round * ${rows / 100}, ${rows} + (round + 1) * ${rows / 100})
    orders(spark.range(round, ${rows}, 20).union(new), round + 1).coalesce(2).write.parquet(f"${folder}/changes-{round}")`;

async function timeMerge(format: string, kind: keyof typeof MERGES): Promise<void> {
  const { fields, byHand } = MERGES[kind];
  const [ours, theirs] = [`${format}_${kind}_ours`, `${format}_${kind}_by_hand`];
  const inSql = (name: string): string => (format === 'delta' ? `delta.\`${folder}/${name}\`` : `bench.${name}`);
  const create = (name: string): string =>
    `spark.sql("CREATE TABLE ${inSql(name)} USING ${format} AS SELECT * FROM {rows}", rows=orders(spark.range(${rows}, numPartitions=4), 0))`;
  await secondsOf(() => runPython(`${create(ours)}\n${create(theirs)}`));

  const times: [number[], number[]] = [[], []];
  for (let round = 0; round <= rounds; round++) {
    const nodes = [
      { id: 'in', type: 'source', format: 'parquet', path: `changes-${round}` },
      { id: 'out', type: 'destination', input: 'in', format, path: ours, mode: 'merge', merge_keys: ['id'], ...fields },
    ];
    const contenders = [
      () => runner.run({ file: `${folder}/merge.job.json`, text: JSON.stringify({ version: 1, nodes }) }),
      () =>
        runPython(`spark.read.parquet("${folder}/changes-${round}").createOrReplaceTempView("changes")
spark.sql("MERGE INTO ${inSql(theirs)} AS T USING ${byHand}").collect()`),
    ];
    for (const at of round % 2 ? [1, 0] : [0, 1]) times[at]?.push(await secondsOf(contenders[at]!));
    console.error(`${format}, ${kind}, round ${round}: ${times.map((each) => each.at(-1)?.toFixed(2)).join(' / ')} s`);
  }
  const digest = (name: string): string =>
    `spark.sql("SELECT count(*), bit_xor(xxhash64(*)) FROM ${inSql(name)}").collect()`;
  await secondsOf(() => runPython(`assert ${digest(ours)} == ${digest(theirs)}, "The two tables differ."`));
  const [mine = NaN, handwritten = NaN] = times.map((each) => median(each.slice(1))); // The first round warms up.
  const cells = [
    format,
    kind,
    `${mine.toFixed(1)} s`,
    `${handwritten.toFixed(1)} s`,
    `${(mine / handwritten).toFixed(2)}×`,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

async function main(): Promise<void> {
  console.log(`On ${availableParallelism()} cores, into ${rows.toLocaleString('en')} rows.\n`);
  console.log('| Format | By | Jobgraph | Handwritten | Ratio |\n|---|---|---|---|---|');
  try {
    await secondsOf(() => runPython(WRITE_CHANGES));
    for (const [format = '', kind] of options.merges.split(',').map((each) => each.split(':')))
      await timeMerge(format, kind === 'sequence' ? kind : 'key');
  } finally {
    await runner.dispose();
    rmSync(folder, { recursive: true, force: true });
  }
}

void main();
