/** One warm local Spark and one Spark Connect server for all test files. Each starts on first use. */
import path from 'node:path';
import { describe } from 'vitest';
import type { Cluster } from '../../core/clusters/clusters';
import type { Script } from '../../core/codegen/script';
import { EVENT_PREFIX, type RunEvent } from '../../core/run/events';
import type { RunResult, RunUpdate } from '../../core/run/result';
import type { ScriptOptions } from '../../runner/clusters/lease';
import { plainScript } from '../../runner/clusters/probe';
import { prepareJob } from '../../runner/jobs/prepare';
import { runPrepared, type RunRequest } from '../../runner/jobs/run-job';
import { Runner } from '../../runner/runner';
import type { Observer } from '../../runner/system/observer';
import { scratchFolder } from './scratch';
import { startConnectServer, TEST_CONNECTORS, TINY_DATA_CONFIGS } from './servers';

export { scratchFolder, writeFiles } from './scratch';

export type Engine = 'classic' | 'connect' | 'submit';

/** `npm run test:full` sets this for the cases. Spark 3.5 is supported without Connect. */
export const IS_SPARK_3 = process.env.JOBGRAPH_TEST_SPARK === '3.5';

export const ENGINES: Engine[] = IS_SPARK_3 ? ['classic'] : ['classic', 'connect'];

/** For what takes another way over Connect: a suite for each engine. The two run at once. */
export function describeOnEngines(title: string, suite: (on: Engine) => void): void {
  describe.concurrent.each(ENGINES)(
    'on %s Spark',
    (on) => void describe(title, { concurrent: false }, () => suite(on)),
  );
}

/** For what takes the same way on both: `npm test` runs it on classic Spark, and `npm run test:full` over Connect. */
export function describeInMatrix(title: string, suite: (on: Engine) => void): void {
  const on = process.env.JOBGRAPH_TEST_MATRIX === 'connect' ? 'connect' : 'classic';
  describe(`in the matrix, on ${on} Spark, ${title}`, () => suite(on));
}

export const testRunner = new Runner({
  local: { connectors: TEST_CONNECTORS, configs: { ...TINY_DATA_CONFIGS, 'spark.sql.warehouse.dir': scratchFolder() } },
  idleMinutes: 0,
});

const SUBMIT_PROFILE: Cluster['profile'] = {
  type: 'submit',
  master: 'local[2]',
  configs: { ...TINY_DATA_CONFIGS, 'spark.ui.enabled': false },
};

let connectServer: ReturnType<typeof startConnectServer> | undefined;

/** The profile's token is `${env:JOBGRAPH_TEST_TOKEN}`, which this sets for this process and those that it starts. */
export async function testCluster(on: Engine): Promise<Cluster> {
  if (on === 'classic') return { name: 'local', profile: { type: 'local' }, folder: '.' };
  if (on === 'submit') return { name: 'submit', profile: SUBMIT_PROFILE, folder: '.' };
  const { url, token } = await (connectServer ??= startConnectServer());
  process.env.JOBGRAPH_TEST_TOKEN = token;
  return { name: 'connect', profile: { type: 'connect', url, token: '${env:JOBGRAPH_TEST_TOKEN}' }, folder: '.' };
}

/** What the Spark Connect server has printed so far. It grows. */
export async function connectServerLog(): Promise<string[]> {
  return (await (connectServer ??= startConnectServer())).log;
}

export interface TestOptions extends Observer {
  /** By default, `classic`. */
  on?: Engine;
  /** Another Spark than the shared ones, as `withConnectors` gives it. */
  spark?: { runner: Runner; cluster: Cluster };
  /** Values for `${env:NAME}`. */
  secrets?: Record<string, string>;
}

export interface TestResult extends RunResult {
  events: RunEvent[];
  log: string;
}

type JobOptions = TestOptions & Pick<RunRequest, 'params' | 'paramTexts' | 'force' | 'check' | 'samples'>;

/** Lints and runs a job as if it lay in `folder`, or the job file of that name there. Nothing goes in the history. */
export async function runJob(folder: string, job: object | string, options: JobOptions = {}): Promise<TestResult> {
  const lease = await leaseOf(options);
  const source =
    typeof job === 'string'
      ? { file: path.resolve(folder, job) }
      : { file: path.join(folder, 'test.job.json'), text: JSON.stringify(job, null, 2) };
  const request = { ...options, ...source };
  const prepared = await prepareJob(request);
  return collect(options, (observer) => runPrepared(lease, prepared, request, observer));
}

/** Runs a whole script, with `--events` and `--params FILE`. */
export async function runScript(
  script: Script | string,
  options: TestOptions & ScriptOptions = {},
): Promise<TestResult> {
  const lease = await leaseOf(options);
  const whole =
    typeof script === 'string' ? { ...plainScript(script), environment: Object.keys(options.secrets ?? {}) } : script;
  return collect(options, (observer) => lease.run(whole, options, observer));
}

/**
 * Runs Python that finds `spark`, `F` and `args`, and `new_run(folder)`, and may import `jobgraph_runtime`. It gives what the code leaves in
 * `result`, as JSON with text for what JSON lacks, and throws where the code raises. The code may be indented.
 */
export async function python<T = unknown>(code: string, options: TestOptions & { args?: unknown } = {}): Promise<T> {
  const text = `import json, linecache, sys, textwrap
from pyspark.sql import SparkSession, functions as F
from jobgraph_runtime import Job, Run
from jobgraph_runtime.engine.paths import PathResolver
def new_run(folder="", listener=print):
    run = Run(Job("test"), PathResolver(folder, folder), listener)
    run.attach(spark)
    return run
spark = SparkSession.builder.getOrCreate()
args = json.loads(${JSON.stringify(JSON.stringify(options.args ?? null))})
result = None
_code = textwrap.dedent(${JSON.stringify(code)})
linecache.cache["snippet"] = (len(_code), None, _code.splitlines(True), "snippet")
exec(compile(_code, "snippet", "exec"))
print("\\n${EVENT_PREFIX}" + json.dumps({"type": "result", "node": "snippet", "value": result}, default=str))
print("${EVENT_PREFIX}" + json.dumps({"type": "finished", "status": "succeeded", "seconds": 0}))
`;
  const { events, error, log } = await runScript(text, { ...options, args: [] });
  const found = events.findLast((event) => event.type === 'result' && event.node === 'snippet');
  if (found?.type === 'result') return found.value as T;
  const trace = log.split('\n').filter((line) => !line.startsWith('\tat '));
  throw new Error(`${error?.message.slice(0, 1_000)}\n${trace.slice(-60).join('\n')}`);
}

export type Row = Record<string, unknown>;

interface ReadOptions extends TestOptions {
  /** Of Spark's reader. */
  options?: Record<string, string>;
  /** Columns to sort by. Without them the order is Spark's. */
  orderBy?: string[];
}

/** Reads a path back with Spark's own reader, or with the format `table` a table or view. Decimals and dates are text. */
export function readRows(
  format: string,
  place: string,
  { options = {}, orderBy = [], ...rest }: ReadOptions = {},
): Promise<Row[]> {
  const code = `
    reader = spark.read.options(**args["options"])
    frame = reader.table(args["place"]) if args["format"] == "table" else reader.format(args["format"]).load(args["place"])
    frame = frame.orderBy(*args["orderBy"]) if args["orderBy"] else frame
    result = [row.asDict(recursive=True) for row in frame.collect()]
  `;
  const defaults = format === 'csv' ? { header: 'true', escape: '"', multiLine: 'true' } : {};
  return python(code, { ...rest, args: { format, place, options: { ...defaults, ...options }, orderBy } });
}

async function leaseOf({ on = 'classic', spark, secrets }: TestOptions) {
  const { runner, cluster } = spark ?? { runner: testRunner, cluster: await testCluster(on) };
  return runner.lease(cluster, { secrets, use: 'running' });
}

async function collect(outer: Observer, run: (observer: Observer) => Promise<RunResult>): Promise<TestResult> {
  const events: RunEvent[] = [];
  const lines: string[] = [];
  const onUpdate = (update: RunUpdate): void => {
    if (update.type === 'log') lines.push(update.text);
    else if (update.type !== 'phase') events.push(update);
    outer.onUpdate?.(update);
  };
  return { ...(await run({ signal: outer.signal, onUpdate })), events, log: lines.join('\n') };
}
