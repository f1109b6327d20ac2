/** Times our scripts against Sparquet and handwritten PySpark, in one warm Spark. See docs/performance.md. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { readJob } from '../core/model/job';
import { compileToPySpark } from '../core/codegen/compile';
import { importJob } from '../core/sparquet/import';
import { diskFiles } from '../runner/system/disk-files';
import { runProcess } from '../runner/system/processes';
import { withDefaults } from '../runner/config/settings';
import { sparkPython } from '../runner/setup/python-environment';
import { BENCH_JOBS, sparquetSpec } from './spark-jobs';

const SPARQUET = ['sparquet==0.6.0', 'sparquet-cola==0.3.0'];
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
    jobs: { type: 'string', default: Object.keys(BENCH_JOBS).join(',') },
    contenders: { type: 'string', default: timing.shape.contender.options.join(',') },
    // Each size, with the number of rounds to time at it.
    sizes: { type: 'string', default: '2000000x5,20000000x1' },
  },
});
const jobs = Object.entries(BENCH_JOBS).filter(([name]) => options.jobs.split(',').includes(name));
const sizes = options.sizes.split(',').map((size) => size.split('x').map(Number));

async function run(command: string[], onLine: (line: string) => void = () => undefined): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  const env = { ...process.env, PYTHONPATH: `${FOLDER}/packages`, SPARK_LOCAL_IP: '127.0.0.1' };
  const { code, output } = await runProcess(command, { env, onLine, signal: stop.signal });
  if (code !== 0) throw new Error(output.slice(-40).join('\n'));
}

/** Writes each job three times over: as Sparquet's file, as our script, and as the handwritten job's settings. */
async function writePlan(): Promise<string> {
  const plan = [];
  for (const [rows, rounds = 1] of sizes) {
    const data = `${FOLDER}/data-${rows}`;
    for (const [name, job] of jobs) {
      const spec = (contender: string) => sparquetSpec(job, data, `${FOLDER}/out/${contender}`);
      const imported = await importJob(JSON.stringify(spec('jobgraph')), diskFiles(FOLDER));
      const stem = `${FOLDER}/${name}-${rows}`;
      writeFileSync(`${stem}.json`, JSON.stringify(spec('sparquet')));
      writeFileSync(`${stem}.py`, compileToPySpark(readJob(imported.job), { standalone: true }).text);
      plan.push({
        job: name,
        rows,
        rounds,
        data,
        stem,
        out: `${FOLDER}/out`,
        rules: job.rules,
        contenders: options.contenders.split(','),
      });
    }
  }
  writeFileSync(`${FOLDER}/plan.json`, JSON.stringify(plan));
  return `${FOLDER}/plan.json`;
}

function printTables(timings: Timing[]): void {
  const median = (
    job: string,
    rows: unknown,
    contender: Timing['contender'],
    key: Exclude<keyof Timing, 'job' | 'contender'> = 'seconds',
  ): number => {
    const own = timings.filter((one) => one.job === job && one.rows === rows && one.contender === contender);
    return own.map((one) => one[key]).sort((left, right) => left - right)[Math.floor(own.length / 2)] ?? NaN;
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
    'CPU seconds',
    'Spark jobs',
  );
  for (const [name, { title }] of jobs) {
    for (const [rows = 0] of sizes) {
      const each = (key?: 'cpuSeconds' | 'sparkJobs') =>
        timing.shape.contender.options.map((contender) => median(name, rows, contender, key));
      const [ours = NaN, sparquet = NaN, handwritten = NaN] = each();
      const seconds = each().map((value) => shown(value, 1, ' s'));
      const ratios = [sparquet / ours, ours / handwritten].map((ratio) => shown(ratio, 2, '×'));
      const counts = (['cpuSeconds', 'sparkJobs'] as const).map((key) => each(key).map((value) => shown(value, 0)));
      line(title, `${rows / 1e6}M`, ...seconds, ...ratios, ...counts.map((three) => three.join(' / ')));
    }
  }
  const [small, large] = [sizes[0]?.[0], sizes.at(-1)?.[0]];
  if (small === large) return;
  heading('Job', `Time at ${Number(large) / Number(small)}× the rows`, 'JVM heap kept', "Python's peak");
  for (const [name, { title }] of jobs) {
    const change = (key: 'heapMegabytes' | 'pythonMegabytes'): string =>
      [small, large].map((rows) => `${Math.round(median(name, rows, 'jobgraph', key))} MB`).join(' → ');
    const growth = median(name, large, 'jobgraph') / median(name, small, 'jobgraph');
    line(title, `${growth.toFixed(1)}×`, change('heapMegabytes'), change('pythonMegabytes'));
  }
}

async function main(): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const { python, sparkVersion } = await sparkPython(withDefaults(), {});
  await run([python, '-m', 'pip', 'install', '--no-deps', '--target', `${FOLDER}/packages`, ...SPARQUET]);
  console.log(`Spark ${sparkVersion} on 2 of ${availableParallelism()} cores (${cpus()[0]?.model}); ${SPARQUET[0]}`);
  const timings: Timing[] = [];
  await run([python, '-u', 'bench/spark_timing.py', await writePlan()], (text) => {
    if (!text.startsWith('##timing ')) return;
    const one = timing.parse(JSON.parse(text.slice('##timing '.length)));
    timings.push(one);
    console.error(
      `${one.job}, ${one.rows} rows, ${one.contender}: ${one.seconds.toFixed(2)} s, CPU ${one.cpuSeconds.toFixed(2)} s`,
    );
  }).finally(() => printTables(timings));
}

void main();
