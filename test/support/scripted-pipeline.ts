/** Runs a pipeline with no Spark, for what the runner decides between its steps. */
import { EVENT_PREFIX, type RunEvent } from '../../core/run/events';
import type { JsonObject } from '../../core/syntax/json';
import { Lease } from '../../runner/clusters/lease';
import { Secrets } from '../../runner/config/secrets';
import { withDefaults } from '../../runner/config/settings';
import type { Execution } from '../../runner/execution/execution';
import { runPipeline, type PipelineObserver, type PipelineRequest } from '../../runner/pipelines/run-pipeline';
import { scratchFolder } from './scratch';

/** What a script reports after its start. Without `finished` it succeeds, and with `lost` its cluster is gone. */
export type Scripted = (execution: Execution) => RunEvent[] | 'lost';

export const failing = (message: string, condition?: string): RunEvent => ({
  type: 'finished',
  status: 'failed',
  seconds: 1,
  error: { message, condition },
});

export const wrote = (node: string, rows: number): RunEvent => ({
  type: 'written',
  node,
  path: `silver.${node}`,
  mode: 'overwrite',
  rows,
});

export function scriptedPipeline(pipeline: JsonObject, files: Record<string, JsonObject> = {}) {
  const folder = scratchFolder({ ...files, 'p.pipeline.json': { version: 1, warehouse: 'lake', ...pipeline } });
  const file = `${folder}/p.pipeline.json`;
  const run = (scripted: Scripted, request: Partial<PipelineRequest> = {}, observer: PipelineObserver = {}) => {
    const execute = async (execution: Execution) => {
      const events = scripted(execution);
      const emit = (event: RunEvent): void => execution.onLine(EVENT_PREFIX + JSON.stringify(event));
      emit({ type: 'started', sparkVersion: '4' });
      if (events === 'lost') return { crash: { failure: { kind: 'cluster' as const, message: 'Spark is gone.' } } };
      events.forEach(emit);
      if (events.at(-1)?.type !== 'finished') emit({ type: 'finished', status: 'succeeded', seconds: 1 });
      return {};
    };
    const executor = { execute, close: async () => {} };
    return runPipeline(
      (cluster) => new Lease(cluster, new Secrets(), withDefaults({}), executor, undefined),
      { file, ...request },
      observer,
    );
  };
  return { folder, file, run };
}
