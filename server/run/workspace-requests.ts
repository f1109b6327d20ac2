import path from 'node:path';
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { loadsOf } from '../../core/catalog/io/incremental';
import { printJob } from '../../core/syntax/print-json';
import { incrementsOf } from '../../core/pipeline/full-refresh';
import { loadWithInstances, runnableSteps } from '../../core/pipeline/model/for-each';
import type { LoadedStep } from '../../core/pipeline/model/load-step';
import { isPipelineFile, parsePipeline } from '../../core/pipeline/model/pipeline';
import type { SecretParams, WorkspaceRequests } from '../../core/protocol/run';
import { readJob, type Job } from '../../core/model/job';
import { asText } from '../../core/syntax/json';
import { paramsFillingSecrets } from '../../core/params/secret-params';
import { definitionOf } from '../../core/pipeline/retry/provenance';
import { importJob } from '../../core/sparquet/import';
import { diskFiles } from '../../runner/system/disk-files';
import { listRuns, logFileOf, moveRuns, readRunLog } from '../../runner/history/history';
import { readSeenMarks } from '../../runner/history/seen-marks';
import { findUnfinishedRun } from '../../runner/history/unfinished';
import { publishNotebook } from '../../runner/pipelines/publish';
import type { Runner } from '../../runner/runner';
import type { ServerContext } from '../documents/context';
import { listClusters } from './cluster-list';
import { dataFingerprint } from './data-fingerprint';
import { fileOf } from './jobs';

/** The requests that start no process, and so are answered in any workspace. */
export function serveWorkspaceRequests(context: ServerContext, runner: Runner): void {
  function serve<Method extends keyof WorkspaceRequests>(
    method: Method,
    answer: (params: WorkspaceRequests[Method]['params']) => Promise<WorkspaceRequests[Method]['result']>,
  ): void {
    context.connection.onRequest(method, answer);
  }

  async function stepsOf(uri: string): Promise<LoadedStep[]> {
    const files = diskFiles(path.dirname(fileOf(uri)));
    const { steps } = parsePipeline(await context.textOf(uri)).pipeline;
    return Promise.all(steps.map((step) => loadWithInstances(step, files)));
  }

  serve('jobgraph/clusters', ({ folder }) => listClusters(folder));
  serve('jobgraph/dataFingerprint', async ({ uri, node }) =>
    dataFingerprint((await context.lintJob(uri)).job, node, fileOf(uri)),
  );
  serve('jobgraph/stopSpark', () => runner.stopSessions().then(() => null));
  serve('jobgraph/runLog', async (run) => ({ path: logFileOf(run), text: await readRunLog(run) }));
  serve('jobgraph/unfinishedRun', async ({ file }) => (await findUnfinishedRun(file)) ?? null);
  serve('jobgraph/moveRuns', ({ from, to }) => moveRuns(from, to).then(() => null));
  serve('jobgraph/import', async ({ text, folder }) => {
    const { job, notes } = await importJob(text, diskFiles(folder)).catch(refuse);
    return { text: printJob(job), notes };
  });
  serve('jobgraph/runs', async ({ folders, limit }) => {
    const records = (await Promise.all(folders.map((folder) => listRuns(folder, { limit })))).flat();
    // Two folders of a workspace may lie in one project.
    const distinct = new Map(records.map((record) => [record.id, record]));
    return [...distinct.values()].sort((a, b) => b.id.localeCompare(a.id)).slice(0, limit);
  });
  serve('jobgraph/secretParams', async ({ uri }) => {
    const file = fileOf(uri);
    if (!isPipelineFile(uri)) return secretParamsIn((await context.lintJob(uri)).job, file);
    const ofSteps = (await stepsOf(uri))
      .filter(({ type }) => type === 'job')
      .map(({ job, values }) => {
        const jobFile = path.resolve(path.dirname(file), asText(values.job));
        const { names, files } = secretParamsIn(job?.job ?? readJob({}), jobFile);
        return { names, files: [jobFile, ...files] };
      });
    return { names: ofSteps.flatMap(({ names }) => names), files: ofSteps.flatMap(({ files }) => files) };
  });
  serve('jobgraph/seenMarks', ({ file }) => readSeenMarks(file));
  serve('jobgraph/loads', async ({ uri }) => {
    if (!isPipelineFile(uri)) return loadsOf((await context.lintJob(uri)).job);
    return runnableSteps(await stepsOf(uri)).flatMap(({ id, layer, job }) =>
      (job ? loadsOf(job.job) : []).map((load) => ({ ...load, step: id, layer })),
    );
  });
  serve('jobgraph/stepTables', async ({ uri }) => {
    return (await stepsOf(uri)).map((step) => ({
      id: step.id,
      reads: [...new Set(step.reads)],
      writes: [...new Set(step.writes.map(({ table }) => table))],
      hasState: incrementsOf(step).length > 0,
      definition: definitionOf(step),
    }));
  });
  serve('jobgraph/publishNotebook', ({ file }) => publishNotebook(file).catch(refuse));
}

function secretParamsIn(job: Job, file: string): SecretParams {
  const includes = job.nodes.filter(({ type }) => type === 'include');
  return {
    names: paramsFillingSecrets(job),
    files: includes.map(({ values }) => path.resolve(path.dirname(file), asText(values.path))),
  };
}

function refuse(error: Error): never {
  throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
}
