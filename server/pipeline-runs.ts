import path from 'node:path';
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { loadStep } from '../core/pipeline/load-step';
import { parsePipeline } from '../core/pipeline/pipeline';
import { PIPELINE_PROGRESS, type PipelineProgress, type PipelineRequests } from '../core/protocol/pipeline';
import type { RunRecord } from '../core/run/record';
import { diskFiles } from '../runner/disk-files';
import { publishNotebook } from '../runner/pipelines/publish';
import type { Runner } from '../runner/runner';
import type { ServerContext } from './context';
import { fileOf } from './run/jobs';
import type { SparkGate } from './run/spark-gate';

export function servePipelineRuns(context: ServerContext, gate: SparkGate, runner: Runner): void {
  const { connection } = context;
  gate.serve('jobgraph/runPipeline', async ({ uri, ...request }, watch) => {
    const report = (record: RunRecord): void =>
      void connection.sendNotification(PIPELINE_PROGRESS, { uri, record } satisfies PipelineProgress);
    return runner.runPipeline(
      { ...request, file: fileOf(uri), text: await context.textOf(uri) },
      { ...watch, onRecorded: report, onStep: (_, record) => report(record) },
    );
  });

  function serve<Method extends keyof PipelineRequests>(
    method: Method,
    answer: (params: PipelineRequests[Method]['params']) => Promise<PipelineRequests[Method]['result']>,
  ): void {
    connection.onRequest(method, answer);
  }

  serve('jobgraph/stepTables', async ({ uri }) => {
    const files = diskFiles(path.dirname(fileOf(uri)));
    const { steps } = parsePipeline(await context.textOf(uri)).pipeline;
    const loaded = await Promise.all(steps.map((step) => loadStep(step, files)));
    return loaded.map(({ id, reads, writes }) => ({
      id,
      reads: [...new Set(reads)],
      writes: [...new Set(writes.map(({ table }) => table))],
    }));
  });
  serve('jobgraph/publishNotebook', ({ file }) =>
    publishNotebook(file).catch((error: Error) => {
      throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
    }),
  );
}
