import { PIPELINE_PROGRESS, type PipelineProgress } from '../../core/protocol/pipeline';
import type { RunRecord } from '../../core/run/record';
import type { Runner } from '../../runner/runner';
import type { ServerContext } from '../documents/context';
import { fileOf } from './jobs';
import type { SparkGate } from './spark-gate';

export function servePipelineRuns(context: ServerContext, gate: SparkGate, runner: Runner): void {
  const { connection } = context;
  gate.serve('jobgraph/previewTable', async ({ uri, table, ...request }, observer) =>
    runner.preview({ ...request, file: fileOf(uri), text: await context.textOf(uri), node: table }, observer),
  );
  gate.serve('jobgraph/runPipeline', async ({ uri, ...request }, observer) => {
    const report = (record: RunRecord): void =>
      void connection.sendNotification(PIPELINE_PROGRESS, { uri, record } satisfies PipelineProgress);
    return runner.runPipeline(
      { ...request, file: fileOf(uri), text: await context.textOf(uri) },
      { ...observer, onRecorded: report, onStep: (_, record) => report(record) },
    );
  });
}
