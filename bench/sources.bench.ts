/** Times CSV and JSON sources against plain Spark, and their previews against those of one row. See docs/performance.md. */
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Runner } from '../runner/runner';
import { median } from './median';
import { ORDERS, WIDE, writeRows, type Column } from './source-files';
import { runInSpark, secondsOf } from './warm-spark';

const { values: options } = parseArgs({
  options: {
    parts: { type: 'string', default: 'csv,json,wide,many,csv-preview,json-preview' },
    rows: { type: 'string', default: '2000000' },
    rounds: { type: 'string', default: '5' },
  },
});
const [rows, rounds] = [Number(options.rows), Number(options.rounds)];

const SMALL_FILES = 2_000;
const PREVIEW_ROWS = 20;

const folder = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-')).replaceAll(path.sep, '/');
const runner = new Runner();

function jobOf(...nodes: object[]): { file: string; text: string } {
  // No clock skips a time in UTC, so the files can be read in any part of the world.
  const spark = { configs: { 'spark.sql.session.timeZone': 'UTC' } };
  return { file: `${folder}/a.job.json`, text: JSON.stringify({ version: 1, spark, nodes }) };
}

function ordersFile(format: string, count: number): string {
  writeRows(`${folder}/${count}.${format}`, ORDERS, count);
  return `${count}.${format}`;
}

/** The seconds of each contender in each round. Each round starts with another. */
async function takeTurns(title: string, count: number, contenders: (() => Promise<number>)[]): Promise<number[][]> {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < count; round++) {
    for (const turn of contenders.keys()) {
      const at = (turn + round) % contenders.length;
      times[at]?.push(await contenders[at]!());
    }
    console.error(`${title}, round ${round}: ${times.map((each) => each.at(-1)?.toFixed(2)).join(' / ')} s`);
  }
  return times;
}

function printRow(what: string, ours: number, other: string, theirs: number): void {
  console.log(`| ${what} | ${ours.toFixed(1)} s | ${other}: ${theirs.toFixed(1)} s | ${(ours / theirs).toFixed(2)}× |`);
}

async function timeLoad(title: string, format: string, place: string, columns: Column[]): Promise<void> {
  const schema = columns.map(({ name, type }) => `${name} ${type}`).join(', ');
  const byHand = (code: string): Promise<number> =>
    secondsOf(() => runInSpark(runner, folder, `spark.conf.set("spark.sql.session.timeZone", "UTC")\n${code}`));
  const load = (to: string, fields: object): Promise<number> => {
    const source = { id: 'in', type: 'source', format, path: place, ...fields };
    const out = { id: 'out', type: 'destination', input: 'in', format: 'parquet', path: to, mode: 'overwrite' };
    return secondsOf(() => runner.run(jobOf(source, out)));
  };
  const read = `spark.read.option("header", True).schema("${schema}").${format}("${folder}/${place}")`;
  const times = await takeTurns(title, rounds + 1, [
    () => byHand(`${read}.write.mode("overwrite").parquet("${folder}/out/plain")`),
    () => load('out/declared', { schema }),
    () => load('out/inferred', {}),
  ]);

  const hash = `xxhash64(${columns.map(({ name, type }) => `CAST(${name} AS ${type})`).join()})`;
  await byHand(`outputs = [spark.read.parquet(f"${folder}/out/{name}") for name in ("plain", "declared", "inferred")]
assert len({rows.selectExpr("count(*)", "bit_xor(${hash})").first() for rows in outputs}) == 1, "The rows differ."`);
  rmSync(`${folder}/out`, { recursive: true });
  const [plain = NaN, declared = NaN, inferred = NaN] = times.map((each) => median(each.slice(1))); // The first warms up.
  printRow(`${title}, with a schema`, declared, 'plain Spark', plain);
  printRow(`${title}, with none`, inferred, 'plain Spark', plain);
}

async function timePreview(format: string): Promise<void> {
  const title = `A preview of ${format.toUpperCase()} from cold`;
  const fromCold = (place: string) => async (): Promise<number> => {
    await runner.stopSessions();
    const job = jobOf({ id: 'in', type: 'source', format, path: place });
    return secondsOf(() => runner.preview({ ...job, node: 'in', limit: PREVIEW_ROWS }));
  };
  const times = await takeTurns(title, rounds, [ordersFile(format, rows), ordersFile(format, 1)].map(fromCold));
  const [large = NaN, tiny = NaN] = times.map(median);
  printRow(title, large, 'one row', tiny);
}

const PARTS: Record<string, () => Promise<void>> = {
  csv: () => timeLoad('CSV', 'csv', ordersFile('csv', rows), ORDERS),
  json: () => timeLoad('JSON', 'json', ordersFile('json', rows), ORDERS),
  wide() {
    writeRows(`${folder}/wide.csv`, WIDE, Math.ceil((rows * ORDERS.length) / WIDE.length));
    return timeLoad(`${WIDE.length} columns`, 'csv', 'wide.csv', WIDE);
  },
  many() {
    const each = Math.ceil(rows / 10 / SMALL_FILES);
    for (let file = 0; file < SMALL_FILES; file++) writeRows(`${folder}/many/${file}.csv`, ORDERS, each, file * each);
    return timeLoad(`${SMALL_FILES.toLocaleString('en')} files`, 'csv', 'many', ORDERS);
  },
  'csv-preview': () => timePreview('csv'),
  'json-preview': () => timePreview('json'),
};

async function main(): Promise<void> {
  console.log(`On ${availableParallelism()} cores, with --rows ${rows}.\n`);
  console.log('| What | Jobgraph | Against | Ratio |\n|---|---|---|---|');
  try {
    for (const name of options.parts.split(',')) {
      const part = PARTS[name];
      if (!part) throw new Error(`There is no part ${name}. There are: ${Object.keys(PARTS).join(', ')}.`);
      await part();
    }
  } finally {
    await runner.dispose();
    rmSync(folder, { recursive: true, force: true });
  }
}

void main();
