import path from 'node:path';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import type { JobFiles } from '../../core/model/files';
import { Graph } from '../../core/model/graph';
import type { Job } from '../../core/model/job';
import { nodesBehind } from '../../core/model/judges';
import { asText } from '../../core/syntax/json';
import { diskFiles } from '../../runner/system/disk-files';
import { shortHash } from '../../runner/system/short-hash';

const MOST_FILES = 5_000;
const DELTA_LOG = '_delta_log';

/** A text that changes with the transforms behind a node, and with the local files of their sources. */
export async function dataFingerprint(job: Job, link: string, jobFile: string): Promise<string> {
  const graph = new Graph(job.nodes);
  const behind = nodesBehind(graph, graph.from(link));
  const sources = behind.filter(({ type }) => type === 'source');
  const files = diskFiles(path.dirname(jobFile));
  const facts = await Promise.all(sources.map(({ values }) => factsOf(files, asText(values.path))));
  const logic = fingerprints(job);
  return shortHash([behind.map(({ id }) => logic.get(id)), facts]);
}

/** A folder's own time misses a file that is rewritten in place, and any change in a folder inside it. */
async function factsOf(files: JobFiles, source: string): Promise<unknown[]> {
  const facts: unknown[] = [];
  const waiting = source ? [source] : [];
  for (const name of waiting) {
    const found = await files.stat(name);
    facts.push(found?.isFolder ? await namesIn(name) : found);
  }
  return facts;

  async function namesIn(folder: string): Promise<string[]> {
    const names = (await files.list(folder)).filter((name) => !name.startsWith('.')).sort();
    // Every commit to a Delta table adds to its log.
    if (names.includes(DELTA_LOG)) return (await files.list(path.join(folder, DELTA_LOG))).sort();
    waiting.push(...names.slice(0, Math.max(0, MOST_FILES - waiting.length)).map((name) => path.join(folder, name)));
    return names;
  }
}
