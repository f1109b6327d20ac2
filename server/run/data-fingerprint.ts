import path from 'node:path';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import type { JobFiles } from '../../core/model/files';
import { Graph } from '../../core/model/graph';
import type { Job } from '../../core/model/job';
import { asText } from '../../core/syntax/json';
import { diskFiles } from '../../runner/system/disk-files';

/** A text that changes with the transforms behind a node, and with the local files that they name outright. */
export async function dataFingerprint(job: Job, nodeId: string, jobFile: string): Promise<string> {
  const graph = new Graph(job.nodes);
  const node = graph.node(nodeId);
  const sources = graph.upstreamOf(node ? [node] : []).filter(({ type }) => type === 'source');
  const files = diskFiles(path.dirname(jobFile));
  const facts = await Promise.all(sources.map(({ values }) => factsOf(files, asText(values.path))));
  return JSON.stringify([fingerprints(job).get(nodeId), facts]);
}

// A folder's own time changes as Spark adds or replaces its files, and that of a Delta table's log at every commit.
function factsOf(files: JobFiles, source: string): Promise<unknown[]> {
  return Promise.all((source ? [source, `${source}/_delta_log`] : []).map((name) => files.stat(name)));
}
