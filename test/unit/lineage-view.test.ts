import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastRuns } from '../../core/project/last-runs';
import { projectGraph, type ProjectGraph } from '../../core/project/project-graph';
import type { RunRecord, StepRecord } from '../../core/run/record';
import { NEW_RESULT, type RunResult } from '../../core/run/result';
import { newRecord } from '../../runner/history/recording';
import { MOST_CARDS, neighbourhood, networkOf } from '../../webview/lineage/network';
import { chain, Project, ROOT } from '../support/projects';

const wrote = (node: string, path: string, rows: number): Partial<RunResult> => ({
  status: 'succeeded',
  written: [{ type: 'written', node, path, mode: 'overwrite', rows }],
});
const step = (id: string, result: Partial<StepRecord>): StepRecord => ({
  ...NEW_RESULT,
  id,
  cluster: 'local',
  cost: null,
  ...result,
});
const run = (day: number, kind: RunRecord['kind'], name: string, result: Partial<RunRecord>): RunRecord => ({
  ...newRecord({ kind, file: `${ROOT}/${name}`, name, cluster: 'local', params: {} }),
  endedAt: `2026-01-0${day}T00:00:00.000Z`,
  ...result,
});

test('a table’s last run is that of its job or of its step, and its last write may be older', async () => {
  const steps = [
    { id: 'load', layer: 'bronze', type: 'job', job: 'load.job.json' },
    { id: 'each', layer: 'bronze', type: 'job', job: 'each.job.json', for_each: [{ name: 'a' }, { name: 'b' }] },
    { id: 'clean', layer: 'silver', type: 'sql', query: 'SELECT * FROM bronze.orders', table: 'orders' },
  ];
  const project = await Project.of({
    'load.job.json': chain('in', [], 'bronze.orders'),
    'each.job.json': chain('in', [], 'bronze.{name}'),
    'idle.job.json': chain('in', [], 'idle'),
    'all.pipeline.json': { version: 1, warehouse: 'lake', steps },
  });
  const graph = projectGraph(project.index);
  const recorded = [
    step('load', wrote('out', 'bronze.orders', 5)),
    step('each[b]', { status: 'failed', instanceOf: 'each' }),
    step('each[a]', { ...wrote('out', 'bronze.a', 1), instanceOf: 'each' }),
    step('clean', wrote('clean', 'silver.orders', 4)),
  ];
  const runs = lastRuns(graph, [
    run(4, 'pipeline', 'all.pipeline.json', { status: 'running', steps: [step('clean', { status: 'skipped' })] }),
    run(3, 'check', 'idle.job.json', { status: 'succeeded' }),
    run(2, 'run', 'load.job.json', { status: 'failed' }),
    run(1, 'pipeline', 'all.pipeline.json', { status: 'failed', steps: recorded }),
  ]);
  const told = graph.tables.flatMap(({ key, name }) =>
    runs[key] ? [`${name} ${runs[key].last.status} ${runs[key].lastWrite?.written?.rows}`] : [],
  );
  expect(told.sort()).toEqual([
    'bronze.a succeeded 1',
    'bronze.b failed undefined',
    'bronze.orders failed 5',
    'silver.orders succeeded 4',
  ]);
});

test('a neighbourhood is connected and bounded, and whole where it fits, also among cycles', () => {
  const keys = fc.uniqueArray(fc.nat(59).map(String), { maxLength: 3 });
  const units = fc.array(fc.record({ reads: keys, writes: keys }), { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(units, (linked) => {
      const graph = {
        tables: Array.from({ length: 60 }, (_, at) => ({ key: String(at) })),
        units: linked.map((unit, at) => ({ ...unit, id: String(at), name: String(at), kind: 'job' })),
      } as ProjectGraph;
      const network = networkOf(graph);
      const [centre = ''] = network.vertices.keys();
      const reached = (isWithin: (id: string) => boolean): Set<string> =>
        new Set(
          (['above', 'below'] as const).flatMap((direction) => {
            const found = new Set([centre]);
            for (const id of found) {
              const next = network.vertices.get(id)![direction];
              for (const other of next.filter(isWithin)) found.add(other);
            }
            return [...found];
          }),
        );
      const shown = neighbourhood(network, centre, Infinity);
      expect(shown.size).toBe(Math.min(MOST_CARDS, reached(() => true).size));
      expect(reached((id) => shown.has(id))).toEqual(shown);
    }),
    { seed: 17, numRuns: 100 },
  );
});
