/** Times our scripts against Sparquet and handwritten PySpark, in one warm Spark. See docs/performance.md. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { readJob } from '../core/model/job';
import { compileToPySpark } from '../core/codegen/compile';
import { runProcess } from '../runner/system/processes';
import { withDefaults } from '../runner/config/settings';
import { sparkPython } from '../runner/setup/python-environment';
import { SPARQUET, sparquetFolder } from '../scripts/python-tools';
import { median } from './median';
import { BENCH_JOBS, ownJob, sparquetSpec } from './spark-jobs';

const FOLDER = path.resolve('.scratch/bench').replaceAll(path.sep, '/');

const timing = z.object({
  job: z.string(),
  rows: z.number(),
  contender: z.enum(['jobgraph', 'sparquet', 'handwritten']),
  seconds: z.number(),
  cpuSeconds: z.number(),
  sparkJobs: z.number(),
  heapMegabytes: z.number(),
  pythonMegabytes: z.number(),
});
type Timing = z.infer<typeof timing>;

const { values: options } = parseArgs({
  options: {
    // Each job, with the rivals to time beside it, as in `warn:sparquet`. By default that is both.
    jobs: { type: 'string', default: Object.keys(BENCH_JOBS).join(',') },
    // Each size, with the number of rounds to time at it.
    sizes: { type: 'string', default: '2000000x5,20000000x1' },
  },
});
const rivals = new Map(
  options.jobs
    .split(',')
    .map((each) => each.split(':'))
    .map(([name, ...rest]) => [name, rest]),
);
const jobs = Object.entries(BENCH_JOBS).filter(([name]) => rivals.has(name));
const sizes = options.sizes.split(',').map((size) => size.split('x').map(Number));

async function runPlan(python: string, plan: string, onLine: (line: string) => void): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  const env = { ...process.env, PYTHONPATH: await sparquetFolder(python), SPARK_LOCAL_IP: '127.0.0.1' };
  const command = [python, '-u', 'bench/spark_timing.py', plan];
  const { code, output } = await runProcess(command, { env, onLine, signal: stop.signal });
  if (code !== 0) throw new Error(output.slice(-40).join('\n'));
}

/** Writes each job three times over: as Sparquet's file, as our script, and as the handwritten job's settings. */
async function writePlan(): Promise<string> {
  const plan = [];
  for (const [rows, rounds = 1] of sizes) {
    const data = `${FOLDER}/data-${rows}`;
    const steps = [];
    for (const [name, job] of jobs) {
      const [stem, out] = [`${FOLDER}/${name}-${rows}`, `${FOLDER}/out/${name}`];
      const own = readJob(await ownJob(job, data, `${out}/jobgraph`));
      writeFileSync(`${stem}.json`, JSON.stringify(sparquetSpec(job, data, `${out}/sparquet`)));
      writeFileSync(`${stem}.py`, compileToPySpark(own, { standalone: true }).text);
      const chosen = rivals.get(name) ?? [];
      const contenders = chosen.length > 0 || job.routes ? ['jobgraph', ...chosen] : timing.shape.contender.options;
      steps.push({ job: name, data, stem, out, rules: job.rules, routes: job.routes ?? false, contenders });
    }
    plan.push({ rows, rounds, data, steps });
  }
  writeFileSync(`${FOLDER}/plan.json`, JSON.stringify(plan));
  return `${FOLDER}/plan.json`;
}

function printTables(timings: Timing[]): void {
  const figure = (
    job: string,
    rows: unknown,
    contender: Timing['contender'],
    key: Exclude<keyof Timing, 'job' | 'contender'> = 'seconds',
  ): number => {
    const own = timings.filter((one) => one.job === job && one.rows === rows && one.contender === contender);
    return median(own.map((one) => one[key]));
  };
  /** A contender that was left out has no figure. */
  const shown = (value: number, digits: number, unit = ''): string =>
    Number.isNaN(value) ? '–' : value.toFixed(digits) + unit;
  const line = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
  const heading = (...cells: string[]): void =>
    console.log(`\n| ${cells.join(' | ')} |\n${'|---'.repeat(cells.length)}|`);

  heading(
    'Job',
    'Rows',
    'Jobgraph',
    'Sparquet',
    'Handwritten',
    'Sparquet ÷ ours',
    'Ours ÷ handwritten',
    'Ours ÷ no rules',
    'CPU seconds',
    'Spark jobs',
  );
  for (const [name, { title }] of jobs) {
    for (const [rows = 0] of sizes) {
      const each = (key?: 'cpuSeconds' | 'sparkJobs') =>
        timing.shape.contender.options.map((contender) => figure(name, rows, contender, key));
      const [ours = NaN, sparquet = NaN, handwritten = NaN] = each();
      const seconds = each().map((value) => shown(value, 1, ' s'));
      const ratios = [sparquet / ours, ours / handwritten, ours / figure('none', rows, 'jobgraph')].map((ratio) =>
        shown(ratio, 2, '×'),
      );
      const counts = (['cpuSeconds', 'sparkJobs'] as const).map((key) => each(key).map((value) => shown(value, 0)));
      line(title, `${rows / 1e6}M`, ...seconds, ...ratios, ...counts.map((three) => three.join(' / ')));
    }
  }
  const [small, large] = [sizes[0]?.[0], sizes.at(-1)?.[0]];
  if (small === large) return;
  heading('Job', `Time at ${Number(large) / Number(small)}× the rows`, 'JVM heap kept', "Python's peak");
  for (const [name, { title }] of jobs) {
    const change = (key: 'heapMegabytes' | 'pythonMegabytes'): string =>
      [small, large].map((rows) => `${Math.round(figure(name, rows, 'jobgraph', key))} MB`).join(' → ');
    const growth = figure(name, large, 'jobgraph') / figure(name, small, 'jobgraph');
    line(title, `${growth.toFixed(1)}×`, change('heapMegabytes'), change('pythonMegabytes'));
  }
}

async function main(): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const { python, sparkVersion } = await sparkPython(withDefaults(), {});
  console.log(`Spark ${sparkVersion} on 2 of ${availableParallelism()} cores (${cpus()[0]?.model}); ${SPARQUET[0]}`);
  const timings: Timing[] = [];
  await runPlan(python, await writePlan(), (text) => {
    if (!text.startsWith('##timing ')) return;
    const one = timing.parse(JSON.parse(text.slice('##timing '.length)));
    timings.push(one);
    console.error(
      `${one.job}, ${one.rows} rows, ${one.contender}: ${one.seconds.toFixed(2)} s, CPU ${one.cpuSeconds.toFixed(2)} s`,
    );
  }).finally(() => printTables(timings));
}

void main();
