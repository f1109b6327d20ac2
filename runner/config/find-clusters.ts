import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseClusters, pickCluster, type Cluster, type Clusters } from '../../core/clusters/clusters';
import { CONFIG_FILE } from '../../core/clusters/config';
import { foldersUpFrom } from '../system/find-files';
import { readDocumentText } from '../system/read-text';

/** The clusters for the jobs in a folder. Rejects with a `PlainError` where their `jobgraph.json` is wrong. */
export async function findClusters(folder: string): Promise<Clusters & { file: string | undefined }> {
  const file = configFilesAbove(folder).find(existsSync);
  if (file === undefined) return { ...parseClusters('', CONFIG_FILE, path.resolve(folder)), file };
  return { ...parseClusters(await readDocumentText(file), file, path.dirname(file)), file };
}

export async function findCluster(folder: string, name?: string): Promise<Cluster> {
  return pickCluster(await findClusters(folder), name);
}

/** Where the `jobgraph.json` of a folder's jobs may lie, the nearest first. */
export function configFilesAbove(folder: string): string[] {
  return foldersUpFrom(folder).map((above) => path.join(above, CONFIG_FILE));
}
