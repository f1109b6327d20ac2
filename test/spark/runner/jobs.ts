import type { RunUpdate } from '../../../core/run/result';
import { connectServerLog, scratchFolder, testCluster, type Engine } from '../../support/spark';
import type { Files } from '../../support/scratch';

export const SOURCE = { id: 'rows', type: 'source', format: 'csv', path: 'rows.csv' };

export const PATIENTLY = { timeout: 60_000, interval: 100 };

/** A job that writes what a query gives to `out`. The query sees `rows.csv` as `t`. */
export function queryJob(query: string, more: object = {}) {
  const step = { id: 'step', type: 'sql', input: 'rows', view_name: 't', query };
  const out = { id: 'out', type: 'destination', input: 'step', format: 'json', path: 'out' };
  return { version: 1, name: 'query', nodes: [SOURCE, step, out], ...more };
}

/** It keeps every core busy for days. */
export const ENDLESS_QUERY = 'SELECT max(crc32(string(id))) AS digest FROM range(0, 1000000000000, 1, 64)';

/** Call this before the run. An interruption that the server gets while it plans a query can miss the query's job. */
export async function endlessOnConnect(): Promise<() => boolean> {
  const log = await connectServerLog();
  const from = log.length;
  return () => log.slice(from).some((line) => /Adding task set .* with 64 tasks/.test(line));
}

export function isWriting(update: RunUpdate): boolean {
  return update.type === 'node' && update.node === 'out' && update.state === 'running';
}

/** A folder with `rows.csv`, whose default cluster is one of the shared ones or the profile given. */
export async function project(on: Engine | object, files: Files = {}): Promise<string> {
  const { name, profile } = typeof on === 'string' ? await testCluster(on) : { name: 'own', profile: on };
  const config = { default_cluster: name, clusters: { [name]: profile } };
  return scratchFolder({ 'rows.csv': 'id,name\n1,ann\n2,\n3,cy\n', 'jobgraph.json': config, ...files });
}
