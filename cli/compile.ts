import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { lintJob } from '../core/diagnostics/lint-job';
import { blockingProblems } from '../core/diagnostics/framework/problem';
import { isPipelineFile } from '../core/pipeline/model/pipeline';
import { compileToPySpark } from '../core/codegen/compile';
import { PlainError } from '../core/run/failure';
import { exportJob } from '../core/sparquet/export';
import { diskFiles } from '../runner/system/disk-files';
import { readNamedFile, refuseOwnInput } from './files';
import { formatProblems } from './lint';
import { printable } from './terminal';

interface CompileFlags {
  to: 'pyspark' | 'json';
  output?: string;
  force?: boolean;
}

export function registerCompile(program: Command): void {
  program
    .command('compile')
    .description('turn a job into a PySpark script, or into Sparquet’s JSON')
    .argument('<job>', 'a *.job.json file')
    .addOption(new Option('--to <language>', 'what to write').choices(['pyspark', 'json']).default('pyspark'))
    .option('-o, --output <file>', 'where to write it; by default, to standard output')
    .option('--force', 'go ahead in spite of problems in SQL, on which Spark has the last word')
    .action(compile);
}

async function compile(file: string, { to, output, force }: CompileFlags): Promise<void> {
  if (isPipelineFile(file)) throw new PlainError('config', `${file} is a pipeline. Name one of its jobs.`);
  refuseOwnInput(file, output);
  const text = await readNamedFile(file);
  const folder = path.dirname(path.resolve(file));
  const { job, problems } = await lintJob(text, diskFiles(folder), { folder });
  const blocking = blockingProblems(problems, { force });
  if (blocking.length > 0) {
    console.error(formatProblems(file, text, blocking).join('\n'));
    process.exitCode = 1;
    return;
  }
  const exported = to === 'json' ? exportJob(job) : undefined;
  const compiled = exported ? `${JSON.stringify(exported.spec, null, 2)}\n` : compileToPySpark(job, { folder }).text;
  for (const note of exported?.notes ?? []) console.error(printable(note));
  if (!output) return void process.stdout.write(compiled);
  await mkdir(path.dirname(output), { recursive: true });
  await writeFile(output, compiled);
}
