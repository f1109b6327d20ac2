import { COMET_VERSION, isAccelerated } from '../../core/clusters/accelerator';
import type { Cluster } from '../../core/clusters/clusters';
import { profileProblems } from '../../core/clusters/config-problems';
import { failureOf } from '../../core/run/failure';
import type { DoctorFinding } from '../../core/run/sessions';
import { findClusters } from '../config/find-clusters';
import { IS_WINDOWS } from '../system/processes';
import type { Settings } from '../config/settings';
import { sparkEnvironment } from '../config/spark-environment';
import { findSparkSubmit, parseSparkDefaults, readSparkDefaults } from '../config/spark-submit';
import { requireAcceleratorFits } from './accelerator';
import { findJava, findPython, findWinutils, pysparkVersionOf } from './prerequisites';
import { embeddedFolder, environmentWorks, SPARK_VERSION } from './python-environment';

/** Probes the machine and a folder's `jobgraph.json`. It installs nothing and starts no Spark. */
export async function runDoctor(settings: Settings, folder: string): Promise<DoctorFinding[]> {
  const clusters = findClusters(folder);
  const accelerated = await clusters.then(
    ({ all }) => all.filter(isAccelerated),
    () => [],
  );
  const probes: Record<string, () => Promise<string>> = {
    'Node.js': async () => {
      if (parseInt(process.versions.node) >= 20) return process.versions.node;
      throw new Error(
        `Jobgraph needs Node.js 20 or newer, and this is ${process.versions.node}. Get it at nodejs.org.`,
      );
    },
    Python: async () => settings.python ?? (await findPython()).version,
    Java: async () => (await findJava(settings)).version,
    ...(IS_WINDOWS && { Hadoop: findWinutils }),
    Spark: async () => {
      if (settings.python) return `${await pysparkVersionOf(settings.python)}, in ${settings.python}`;
      const place = embeddedFolder(settings);
      return (await environmentWorks(place))
        ? `${SPARK_VERSION}, in ${place}`
        : `${SPARK_VERSION} will be installed in ${place} by the first run, or by "jobgraph setup"`;
    },
    Clusters: async () => {
      const { all, defaultName, file } = await clusters;
      const problems = all.flatMap((cluster) => problemsOf(cluster, settings));
      if (problems.length > 0) throw new Error([`In ${file}:`, ...problems].join('\n'));
      const names = all.map(({ name }) => (name === defaultName ? `${name} (default)` : name)).join(', ');
      return file ? `${names}, from ${file}` : names;
    },
    ...(accelerated.length > 0 && { Comet: () => probeAccelerator(accelerated, settings) }),
  };
  return Promise.all(
    Object.entries(probes).map(([name, probe]) =>
      probe().then(
        (detail) => ({ name, ok: true, detail }),
        (error: unknown) => ({ name, ok: false, detail: failureOf(error).message }),
      ),
    ),
  );
}

async function probeAccelerator(clusters: Cluster[], settings: Settings): Promise<string> {
  const ours = settings.python ? await pysparkVersionOf(settings.python) : SPARK_VERSION;
  for (const cluster of clusters) {
    const { profile } = cluster;
    const isOwnTool = profile.type === 'submit' && profile.spark_submit;
    requireAcceleratorFits(cluster, isOwnTool ? (profile.spark_version ?? SPARK_VERSION) : ours);
  }
  return `${COMET_VERSION}, for ${clusters.map(({ name }) => name).join(', ')}`;
}

function problemsOf({ name, profile, folder }: Cluster, settings: Settings): string[] {
  if (profile.type !== 'submit') return [];
  const ownTool = profile.spark_submit && findSparkSubmit(profile.spark_submit, folder);
  // A cluster's own spark-submit need not be on every machine that has the project.
  const isKnown = !profile.spark_submit || ownTool;
  const env = ownTool ? process.env : sparkEnvironment(settings, '');
  const defaults = isKnown ? parseSparkDefaults(readSparkDefaults(env, ownTool)) : undefined;
  return profileProblems(profile, defaults).map(({ message }) => `The cluster "${name}": ${message}`);
}
