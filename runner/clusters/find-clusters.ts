import { existsSync } from 'node:fs';

import path from 'node:path';
import { parseClusters, pickCluster, type Cluster, type Clusters } from '../../core/clusters/clusters';
import { CONFIG_FILE } from '../../core/clusters/config';
import { readDocumentText } from '../read-text';

/** The clusters for the jobs in a folder. Rejects with a `PlainError` where their `jobgraph.json` is wrong. */
export async function findClusters(folder: string): Promise<Clusters & { file: string | undefined }> {
  const root = folderHolding(CONFIG_FILE, folder);
  if (root === undefined) return { ...parseClusters('', CONFIG_FILE, path.resolve(folder)), file: undefined };
  const file = path.join(root, CONFIG_FILE);
  return { ...parseClusters(await readDocumentText(file), file, root), file };
}

export async function findCluster(folder: string, name?: string): Promise<Cluster> {
  return pickCluster(await findClusters(folder), name);
}

/** The nearest folder, from this one upward, that holds `name`. */
export function folderHolding(name: string, start: string): string | undefined {
  for (let folder = path.resolve(start); ; folder = path.dirname(folder)) {
    if (existsSync(path.join(folder, name))) return folder;
    if (folder === path.dirname(folder)) return undefined;
  }
}
