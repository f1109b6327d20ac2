import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { lintJob } from '../core/diagnostics/lint-job';
import { isPipelineFile } from '../core/pipeline/model/pipeline';
import { compileToPySpark } from '../core/codegen/compile';
import { PlainError } from '../core/run/failure';
import { exportJob } from '../core/sparquet/export';
import { exportRunnable } from '../core/sparquet/runnable/export-runnable';
import { diskFiles } from '../runner/system/disk-files';
import { exportFile, type ExportFlags } from './export';
import { readNamedFile, refuseOwnInput } from './files';
import { reportsBlocking } from './lint';
import { replaceRuntime, unfitScripts } from './shared-runtime';
import { printable } from './terminal';

interface CompileFlags extends Omit<ExportFlags, 'to'> {
  to: 'pyspark' | 'json' | 'sparquet' | ExportFlags['to'];
  standalone?: boolean;
}

export function registerCompile(program: Command): void {
  program
    .command('compile')
    .description(
      'turn a job into a PySpark script, compiled JSON or a job for Sparquet 0.12, a pipeline into an Airflow DAG, or either into a Databricks bundle',
    )
    .argument('<file>', 'a *.job.json or *.pipeline.json file')
    .addOption(
      new Option('--to <language>', 'what to write')
        .choices(['pyspark', 'json', 'sparquet', 'airflow', 'databricks'])
        .default('pyspark'),
    )
    .option(
      '-o, --output <file>',
      'where to write it, with the runtime beside a script, or the folder of a DAG or bundle; by default, to standard output',
    )
    .option('--standalone', 'give one file that carries the runtime, below the job')
    .option(
      '--cluster <name>',
      'for a DAG or bundle, the cluster from jobgraph.json whose params and base_path it takes',
    )
    .option('--force', 'go ahead in spite of problems in SQL, on which Spark has the last word')
    .action(compile);
}

async function compile(file: string, flags: CompileFlags): Promise<void> {
  const { to, output, standalone, cluster, force } = flags;
  if (standalone && to !== 'pyspark')
    throw new PlainError('config', `--standalone is for a script. Leave out it or --to ${to}.`);
  if (to === 'airflow' || to === 'databricks') return exportFile(file, { ...flags, to });
  if (isPipelineFile(file))
    throw new PlainError(
      'config',
      `${file} is a pipeline. Add --to airflow or --to databricks, or name one of its jobs.`,
    );
  if (cluster) throw new PlainError('config', 'A job compiles alike for every cluster. Leave out --cluster.');
  refuseOwnInput(file, output);
  const text = await readNamedFile(file);
  const folder = path.dirname(path.resolve(file));
  const linted = await lintJob(text, diskFiles(folder), { folder });
  const { job, problems } = linted;
  if (reportsBlocking(file, text, problems, force)) return;
  const exported = to === 'json' ? exportJob(job) : to === 'sparquet' ? exportRunnable(linted) : undefined;
  const compiled = exported
    ? `${JSON.stringify(exported.spec, null, 2)}\n`
    : compileToPySpark(job, { standalone }).text;
  for (const note of exported?.notes ?? []) console.error(printable(note));
  if (!output) return void process.stdout.write(compiled);
  const outputFolder = path.dirname(path.resolve(output));
  const sharesRuntime = !exported && !standalone;
  await mkdir(outputFolder, { recursive: true });
  if (sharesRuntime) await replaceRuntime(outputFolder);
  await writeFile(output, compiled);
  for (const name of sharesRuntime ? await unfitScripts(outputFolder) : [])
    console.error(printable(`${name} shares the runtime in that folder, and needs another version. Compile it again.`));
  if (!exported && outputFolder !== folder)
    console.error(printable(`Relative paths start beside the script. For the job's own, add --base-path ${folder}`));
}
