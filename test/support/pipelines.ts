import type { JsonObject } from '../../core/syntax/json';
import type { RunRecord } from '../../core/run/record';
import type { PipelineRequest, PipelineObserver } from '../../runner/pipelines/run-pipeline';
import { publishNotebook } from '../../runner/pipelines/publish';
import { notebook } from './notebooks';
import { python, scratchFolder, testCluster, testRunner, writeFiles, type Engine } from './spark';

// One Spark serves one warehouse, so the tests of an engine share one and keep to tables of their own.
const warehouses: Partial<Record<Engine, string>> = {};

export const warehouseFor = (on: Engine): string => (warehouses[on] ??= scratchFolder());

/** A project whose default cluster is the engine's, with `profile` added to it. */
export async function pipelineProject(on: Engine, profile: JsonObject = {}) {
  const cluster = await testCluster(on);
  const clusters = { [cluster.name]: { ...cluster.profile, ...profile } };
  const folder = scratchFolder({ 'jobgraph.json': { default_cluster: cluster.name, clusters } });
  const file = `${folder}/test.pipeline.json`;
  return {
    folder,
    file,
    warehouse: warehouseFor(on),
    write: (steps: JsonObject[], more: JsonObject = {}) =>
      writeFiles(folder, {
        'test.pipeline.json': { version: 1, name: 'test', warehouse: warehouseFor(on), steps, ...more },
      }),
    publish(name: string, ...cells: string[]) {
      writeFiles(folder, { [`${name}.ipynb`]: notebook(...cells) });
      return publishNotebook(`${folder}/${name}.ipynb`);
    },
    async run(request: Partial<PipelineRequest> = {}, observer: PipelineObserver = {}) {
      const lines: string[] = [];
      const record = await testRunner.runPipeline(
        { file, ...request },
        {
          ...observer,
          onUpdate(update) {
            if (update.type === 'log') lines.push(update.text);
            observer.onUpdate?.(update);
          },
        },
      );
      return { ...record, log: lines.join('\n') };
    },
  };
}

export const statusesOf = ({ steps }: RunRecord): Record<string, string> =>
  Object.fromEntries(steps.map(({ id, status }) => [id, status]));

/** Each table's rows as sorted lines, read from its folder. */
export function tableLines(on: Engine, ...tables: string[]): Promise<string[][]> {
  const code = `
    frames = [spark.read.format("delta").load(path) for path in args]
    result = [sorted(" ".join(map(str, row)) for row in frame.collect()) for frame in frames]
  `;
  return python(code, { on, args: tables.map((table) => `${warehouseFor(on)}/${table.replace('.', '/')}`) });
}
