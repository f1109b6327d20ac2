/** Fetches Comet, and puts it where each of Spark's JVMs finds it as it starts. */
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  COMET_ARTIFACT,
  COMET_PACKAGE,
  cometConfigs,
  isAccelerated,
  requireCometFits,
} from '../../core/clusters/accelerator';
import type { Cluster } from '../../core/clusters/clusters';
import { mergeNeeds, type StartNeeds } from '../../core/clusters/start-configs';
import { isInCluster } from '../../core/clusters/submit-problems';
import { PlainError } from '../../core/run/failure';
import { isOnThisMachine } from '../config/addresses';
import type { Settings } from '../config/settings';
import type { Observer } from '../system/observer';
import { fetchJars } from './jars';
import { sparkPython } from './python-environment';

type Role = 'driver' | 'executor';

interface Start {
  cluster: Cluster;
  settings: Settings;
  observer: Observer;
}

/** Adds what the profile's `accelerate` asks for. Settings that are already among the needs win. */
export async function withAccelerator(
  needs: StartNeeds,
  start: Start,
  sparkVersion: string,
  master = 'local',
): Promise<StartNeeds> {
  const { cluster } = start;
  if (!isAccelerated(cluster)) return needs;
  requireAcceleratorFits(cluster, sparkVersion);
  const { here, elsewhere } = rolesOf(cluster, master);
  // Only YARN lays a job's jars beside a JVM before it starts.
  const shipped = master === 'yarn' ? elsewhere : [];
  if (master !== 'yarn') for (const role of elsewhere) requireInstalled(cluster, role, needs);

  const configs = cometConfigs(needs.configs[`spark.${master.startsWith('local') ? 'driver' : 'executor'}.memory`]);
  if (here.length + shipped.length > 0) {
    const url = await fetchComet(needs, start);
    const jar = fileURLToPath(url);
    // Unlike extraClassPath, these leave alone what the profile or the cluster's spark-defaults.conf has put there.
    for (const role of here) configs[`spark.${role}.defaultExtraClassPath`] = jar;
    for (const role of shipped) configs[`spark.${role}.defaultExtraClassPath`] = path.basename(jar);
    if (shipped.length > 0) configs['spark.jars'] = url;
  }
  return mergeNeeds({ configs }, needs);
}

/** A driver loads the native library too, to plan its queries. */
export function requireAcceleratorFits(cluster: Cluster, sparkVersion: string): void {
  requireCometFits(
    cluster.name,
    sparkVersion,
    isDriverHere(cluster) ? `${process.platform} ${process.arch}` : undefined,
  );
}

const isDriverHere = ({ profile }: Cluster): boolean => profile.type !== 'submit' || !isInCluster(profile);

function rolesOf(cluster: Cluster, master: string): { here: Role[]; elsewhere: Role[] } {
  if (!isDriverHere(cluster)) return { here: [], elsewhere: ['driver', 'executor'] };
  return isOnThisMachine(master)
    ? { here: ['driver', 'executor'], elsewhere: [] }
    : { here: ['driver'], elsewhere: ['executor'] };
}

function requireInstalled({ name }: Cluster, role: Role, { configs }: StartNeeds): void {
  const key = `spark.${role}.extraClassPath`;
  if (configs[key]) return;
  const cause = `"accelerate" needs its jar to be on the machines of the cluster "${name}" before Spark starts there.`;
  throw new PlainError('config', `${cause} Install ${COMET_PACKAGE} on them, and give its path as ${key} in configs.`);
}

/** By itself, so that one copy serves every set of connectors. It holds all that it depends on. */
async function fetchComet({ configs }: StartNeeds, { settings, observer }: Start): Promise<string> {
  const { python } = await sparkPython(settings, observer);
  const urls = await fetchJars({ packages: [COMET_PACKAGE], configs }, settings, python, observer);
  const url = urls.find((one) => path.basename(one).includes(COMET_ARTIFACT));
  if (url) return url;
  throw new PlainError('config', `"accelerate" needs ${COMET_PACKAGE}. Take it out of spark.jars.excludes.`);
}
