/** `compile` for an orchestrator: a folder of files. */
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pickCluster } from '../core/clusters/clusters';
import { blockingProblems } from '../core/diagnostics/framework/problem';
import { exportToAirflow } from '../core/pipeline/export/airflow';
import { basePathOf, type Export, type ExportSource } from '../core/pipeline/export/tasks';
import { lintPipeline, weighedProblems } from '../core/pipeline/lint-pipeline';
import { isPipelineFile, PIPELINE_SUFFIX } from '../core/pipeline/model/pipeline';
import { PlainError } from '../core/run/failure';
import { findClusters } from '../runner/config/find-clusters';
import { diskFiles } from '../runner/system/disk-files';
import { readNamedFile } from './files';
import { formatProblems } from './lint';
import { printable } from './terminal';

export interface ExportFlags {
  to: 'airflow';
  output?: string;
  cluster?: string;
  force?: boolean;
}

const GENERATED_SCRIPT = /^(run|reprocess)_\w+\.py$/;

const wayTo = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, '/') || '.';

export async function exportFile(file: string, { to, output, cluster, force }: ExportFlags): Promise<void> {
  if (!output) throw new PlainError('config', `--to ${to} writes several files. Name their folder with -o.`);
  if (!isPipelineFile(file))
    throw new PlainError('config', `${file} is a job. Make it a step of a pipeline, and compile that.`);
  const text = await readNamedFile(file);
  const folder = path.dirname(path.resolve(file));
  const clusters = await findClusters(folder);
  const linted = await lintPipeline(text, diskFiles(folder), clusters);
  const blocking = blockingProblems(weighedProblems(linted, ['alerts'], force), { force });
  if (blocking.length > 0) {
    console.error(formatProblems(file, text, blocking).join('\n'));
    process.exitCode = 1;
    return;
  }
  const { pipeline } = linted.document;
  const source: ExportSource = {
    name: path.basename(file, PIPELINE_SUFFIX),
    pipeline,
    steps: linted.steps,
    clusterOf: (step) => pickCluster(clusters, step?.cluster ?? cluster ?? pipeline.cluster),
    wayBetween: (from, other) => wayTo(path.resolve(folder, from), path.resolve(folder, other)),
  };
  const basePath = basePathOf(source.clusterOf());
  const project = basePath ? path.resolve(source.clusterOf().folder, basePath) : folder;
  await write(exportToAirflow(source, wayTo(path.resolve(output), project)), output);
}

async function write({ files, notes }: Export, output: string): Promise<void> {
  // The script of a step that is gone must not be left to run.
  for (const folder of new Set(Object.keys(files).flatMap((name) => /^\w+_steps(?=\/)/.exec(name) ?? []))) {
    const names = await readdir(path.join(output, folder)).catch(() => []);
    for (const name of names.filter((each) => GENERATED_SCRIPT.test(each))) await rm(path.join(output, folder, name));
  }
  for (const [name, text] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(output, name)), { recursive: true });
    await writeFile(path.join(output, name), text);
  }
  for (const note of notes) console.error(printable(note));
}
