/** `compile` for an orchestrator: a folder of files. */
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pickCluster, type Clusters } from '../core/clusters/clusters';
import { lintJob } from '../core/diagnostics/lint-job';
import { JOB_SUFFIX } from '../core/model/job';
import { exportToAirflow } from '../core/pipeline/export/airflow';
import {
  BUNDLE_FILE,
  BUNDLE_HEADING,
  exportJobToDatabricks,
  exportPipelineToDatabricks,
} from '../core/pipeline/export/databricks';
import { basePathOf, type Export, type ExportSource } from '../core/pipeline/export/tasks';
import { lintPipeline, weighedProblems } from '../core/pipeline/lint-pipeline';
import { isPipelineFile, PIPELINE_SUFFIX } from '../core/pipeline/model/pipeline';
import { PlainError } from '../core/run/failure';
import { findClusters } from '../runner/config/find-clusters';
import { diskFiles } from '../runner/system/disk-files';
import { readNamedFile } from './files';
import { reportsBlocking } from './lint';
import { printable } from './terminal';

export interface ExportFlags {
  to: 'airflow' | 'databricks';
  output?: string;
  cluster?: string;
  force?: boolean;
}

interface Input {
  file: string;
  text: string;
  folder: string;
  clusters: Clusters;
}

const GENERATED_SCRIPT = /^(run|reprocess)_\w+\.py$/;

const wayTo = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, '/') || '.';

export async function exportFile(file: string, flags: ExportFlags): Promise<void> {
  const { to, output } = flags;
  if (!output) throw new PlainError('config', `--to ${to} writes several files. Name their folder with -o.`);
  if (to === 'airflow' && !isPipelineFile(file))
    throw new PlainError('config', `${file} is a job. Make it a step of a pipeline, and compile that.`);
  const text = await readNamedFile(file);
  const folder = path.dirname(path.resolve(file));
  const input = { file, text, folder, clusters: await findClusters(folder) };
  const exported = await (isPipelineFile(file) ? exportPipeline(input, flags, output) : exportJob(input, flags));
  if (exported) await write(exported, output);
}

async function exportPipeline(
  input: Input,
  { to, cluster, force }: ExportFlags,
  output: string,
): Promise<Export | undefined> {
  const { file, text, folder, clusters } = input;
  const linted = await lintPipeline(text, diskFiles(folder), clusters);
  if (reportsBlocking(file, text, weighedProblems(linted, ['alerts'], force), force)) return undefined;
  const { pipeline } = linted.document;
  const source: ExportSource = {
    name: path.basename(file, PIPELINE_SUFFIX),
    pipeline,
    steps: linted.steps,
    clusterOf: (step) => pickCluster(clusters, step?.cluster ?? cluster ?? pipeline.cluster),
    wayBetween: (from, other) => wayTo(path.resolve(folder, from), path.resolve(folder, other)),
  };
  if (to === 'databricks') return exportPipelineToDatabricks(source);
  const basePath = basePathOf(source.clusterOf());
  const project = basePath ? path.resolve(source.clusterOf().folder, basePath) : folder;
  return exportToAirflow(source, wayTo(path.resolve(output), project));
}

async function exportJob({ file, text, folder, clusters }: Input, flags: ExportFlags): Promise<Export | undefined> {
  const { job, problems } = await lintJob(text, diskFiles(folder), { folder });
  if (reportsBlocking(file, text, problems, flags.force)) return undefined;
  const cluster = pickCluster(clusters, flags.cluster);
  const profile = { params: cluster.profile.params, basePath: basePathOf(cluster) };
  return exportJobToDatabricks(job, path.basename(file, JOB_SUFFIX), profile);
}

async function write({ files, notes }: Export, output: string): Promise<void> {
  const bundle = path.join(output, BUNDLE_FILE);
  const earlier = BUNDLE_FILE in files ? await readFile(bundle, 'utf8').catch(() => BUNDLE_HEADING) : BUNDLE_HEADING;
  if (!earlier.startsWith(BUNDLE_HEADING))
    throw new PlainError('config', `${bundle} is not one that Jobgraph wrote. Compile into another folder.`);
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
