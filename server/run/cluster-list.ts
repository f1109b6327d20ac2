import { existsSync } from 'node:fs';
import type { Cluster } from '../../core/clusters/clusters';
import type { ClusterList, ClusterSummary } from '../../core/protocol/run';
import { failureOf } from '../../core/run/failure';
import { addressText } from '../../runner/config/addresses';
import { configFilesAbove, findClusters } from '../../runner/config/find-clusters';
import { secretNamesIn } from '../../runner/config/secrets';

export async function listClusters(folder: string): Promise<ClusterList> {
  try {
    const { file, defaultName, all } = await findClusters(folder);
    return { file, defaultName, all: all.map(summaryOf) };
  } catch (error) {
    const file = configFilesAbove(folder).find(existsSync);
    return { file, defaultName: 'local', all: [], error: failureOf(error) };
  }
}

function summaryOf({ name, profile }: Cluster): ClusterSummary {
  const address =
    profile.type === 'connect' ? addressText(profile.url) : profile.type === 'submit' ? profile.master : '';
  return {
    name,
    type: profile.type,
    address,
    description: profile.description ?? '',
    params: profile.params ?? {},
    secretNames: [...new Set(secretNamesIn(JSON.stringify(profile)))],
  };
}
