/** What a run, a preview and an analysis all do before Spark is involved. */
import path from 'node:path';
import type { Cluster } from '../../core/clusters/clusters';
import { lintJob, type LintedJob } from '../../core/diagnostics/lint-job';
import { blockingProblems, type Problem } from '../../core/diagnostics/framework/problem';
import type { JobFiles } from '../../core/model/files';
import type { PipelineEnvironment } from '../../core/pipeline/compile-step';
import { PlainError } from '../../core/run/failure';
import { paramNamesOf, refuseUnknownParams } from '../../core/params/job-params';
import type { ParamValues } from '../../core/run/record';
import { findCluster } from '../config/find-clusters';
import { diskFiles } from '../system/disk-files';
import { warehouseOf } from './job-warehouse';
import { readDocumentText } from '../system/read-text';

export interface JobRequest {
  /** The job's path. Its folder is where relative paths start and `jobgraph.json` is sought. */
  file: string;
  /** The editor's text, which need not be saved. By default the file is read. */
  text?: string;
  /** Values, or text for a parameter that has a type or a default. Names that the job does not know are ignored. */
  params?: ParamValues;
  /** As typed on a command line: a parameter with no type takes one from its text, and an unknown name is refused. */
  paramTexts?: Record<string, string>;
  /** A name in `jobgraph.json`. By default, its `default_cluster`. */
  cluster?: string;
  /** The editor's stored secrets, by the NAME of `${env:NAME}`. They win over the environment. */
  secrets?: Record<string, string>;
  /** Goes ahead in spite of problems on which Spark has the last word. */
  force?: boolean;
}

export interface PreparedJob extends LintedJob {
  file: string;
  folder: string;
  cluster: Cluster;
  /** The pipeline whose warehouse holds the tables that it names. */
  home: PipelineEnvironment | undefined;
  /** The cluster's values for this job, under the request's. */
  params: ParamValues;
  paramTexts: Record<string, string>;
}

/** `files` stands in for the job's folder. */
export async function prepareJob(request: JobRequest, files?: JobFiles): Promise<PreparedJob> {
  const file = path.resolve(request.file);
  const folder = path.dirname(file);
  const text = request.text ?? (await readJobFile(file));
  const cluster = await findCluster(folder, request.cluster);
  const linted = await lintJob(text, files ?? diskFiles(folder), { folder });
  const { paramTexts = {} } = request;
  const known = paramNamesOf(linted.job);
  if (linted.document.syntaxErrors.length === 0) refuseUnknownParams(Object.keys(paramTexts), known);
  else if (!/\.jsonc?$/i.test(file)) throw new PlainError('config', `${file} is not a job. Name a *.job.json file.`);
  const home = await warehouseOf(file, linted.job);
  const given = Object.entries({ ...cluster.profile.params, ...home?.params, ...request.params }).filter(
    ([name]) => home ?? known.has(name),
  );
  return { ...linted, file, folder, cluster, home, params: Object.fromEntries(given), paramTexts };
}

export function refuseProblems(
  { document }: { document: { text: string } },
  problems: readonly Problem[],
  force = false,
): void {
  const blocking = blockingProblems(problems, { force });
  const [first] = blocking;
  if (!first) return;
  const more = blocking.length > 1 ? ` (and ${blocking.length - 1} more)` : '';
  throw new PlainError('lint', `${first.message}${more}`, {
    node: first.node,
    location: first.node === undefined ? undefined : { node: first.node, path: first.path, word: first.word },
    canForce: blockingProblems(problems, { force: true }).length === 0,
    problems: blocking.map(({ code, message, node, span }) => {
      const lines = document.text.slice(0, span.offset).split('\n');
      return { code, message, node, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
    }),
  });
}

export function readJobFile(file: string): Promise<string> {
  return readDocumentText(file).catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'ENOENT' ? 'does not exist' : code ? `cannot be read (${code})` : 'is not a file';
    throw new PlainError('config', `${file} ${cause}. Name a *.job.json file.`);
  });
}
