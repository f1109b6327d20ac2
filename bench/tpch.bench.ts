/**
 * Times five queries, drawn as nodes, against their SQL on plain Spark. See docs/performance.md.
 * They and their data are derived from TPC-H, a benchmark of the Transaction Processing Performance Council.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { CONFIG_FILE } from '../core/clusters/config';
import type { RunResult } from '../core/run/result';
import { Runner } from '../runner/runner';
import { pythonWith } from '../scripts/python-tools';
import { median } from './median';
import { runInSpark, secondsOf } from './warm-spark';

const WARM_UP_ROUNDS = 3;
const TABLES = ['customer', 'orders', 'lineitem', 'supplier', 'part', 'nation', 'region'];
const CONTENDERS = ['sql', 'nodes', 'accelerated'] as const;
type Contender = (typeof CONTENDERS)[number];

const { values: options } = parseArgs({
  options: {
    scale: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '3' },
    queries: { type: 'string', default: '3,5,13,17,21' },
  },
});

const folder = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-'));
const sample = path.join(folder, 'sample');
const runner = new Runner({ local: { connectors: [] } });

const fileOf = (query: string, ending: string): string => `bench/tpch/q${query}.${ending}`;
const resultOf = (query: string, contender: Contender): string => path.join(folder, `q${query}-${contender}`);

function runSql(query: string): Promise<RunResult> {
  const sql = readFileSync(fileOf(query, 'sql'), 'utf8');
  const tables = TABLES.filter((table) => new RegExp(`(FROM|JOIN) ${table}\\b`).test(sql));
  const code = `for table in ${JSON.stringify(tables)}:
    spark.read.parquet(${JSON.stringify(folder)} + f"/{table}.parquet").createOrReplaceTempView(table)
spark.sql(${JSON.stringify(sql)}).write.mode("overwrite").parquet(${JSON.stringify(resultOf(query, 'sql'))})`;
  return runInSpark(runner, folder, code);
}

function runNodes(query: string, contender: Contender, data = folder): Promise<RunResult> {
  return runner.run({
    file: path.join(data, `q${query}.job.json`),
    text: readFileSync(fileOf(query, 'job.json'), 'utf8'),
    cluster: contender === 'accelerated' ? contender : 'local',
    params: { result: resultOf(query, contender) },
  });
}

const timeOf = (query: string, contender: Contender): Promise<number> =>
  secondsOf(() => (contender === 'sql' ? runSql(query) : runNodes(query, contender)));

/** Java compiles Spark's planner only after many queries. A sample gets it there sooner, in both Sparks at once. */
async function warmUp(contender: Contender): Promise<void> {
  for (let round = 0; round < WARM_UP_ROUNDS; round++)
    for (const query of options.queries.split(',')) await runNodes(query, contender, sample);
}

/** In the order of CONTENDERS. */
async function timeQuery(query: string): Promise<number[]> {
  const times: Record<Contender, number[]> = { sql: [], nodes: [], accelerated: [] };
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const contender of round % 2 ? CONTENDERS.toReversed() : CONTENDERS)
      times[contender].push(await timeOf(query, contender));
    console.error(`Query ${query}: ${CONTENDERS.map((one) => times[one].at(-1)?.toFixed(2)).join(' / ')} s`);
  }
  return CONTENDERS.map((contender) => median(times[contender]));
}

function printRow(name: string, [sql = NaN, nodes = NaN, accelerated = NaN]: number[]): void {
  const times = [sql, nodes, accelerated].map((seconds) => `${seconds.toFixed(2)} s`);
  const ratios = [nodes / sql, sql / accelerated].map((ratio) => `${ratio.toFixed(2)}×`);
  console.log(`| ${[name, ...times, ...ratios].join(' | ')} |`);
}

async function main(): Promise<void> {
  try {
    const python = await pythonWith(['duckdb==2.0.1', 'tpchgen-cli==4.0.0']);
    const generator = path.join(path.dirname(python), 'tpchgen-cli');
    for (const [place, scale] of Object.entries({ [folder]: options.scale, [sample]: '0.01' }))
      execFileSync(generator, ['parquet', '-s', scale, '-T', TABLES.join(','), '-o', place]);
    const clusters = { accelerated: { type: 'local', accelerate: true } };
    writeFileSync(path.join(folder, CONFIG_FILE), JSON.stringify({ clusters }));
    await Promise.all([warmUp('nodes'), warmUp('accelerated')]);

    console.log(`On ${availableParallelism()} cores, at scale ${options.scale}.\n`);
    console.log('| Query | SQL | Nodes | Accelerated | Nodes ÷ SQL | SQL ÷ accelerated |\n|---|---|---|---|---|---|');
    let totals = [0, 0, 0];
    for (const query of options.queries.split(',')) {
      const times = await timeQuery(query);
      const results = CONTENDERS.map((contender) => resultOf(query, contender));
      execFileSync(python, ['bench/tpch/check_rows.py', folder, fileOf(query, 'sql'), ...results]);
      printRow(query, times);
      totals = totals.map((sum, at) => sum + (times[at] ?? NaN));
    }
    printRow('All', totals);
  } finally {
    await runner.dispose();
    rmSync(folder, { recursive: true, force: true });
  }
}

void main();
