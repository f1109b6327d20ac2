import type { Cluster } from '../../core/clusters/clusters';
import type { JobSettings } from '../../core/clusters/job-settings';
import { mergeNeeds, profileNeeds, type StartNeeds } from '../../core/clusters/start-configs';
import type { Script } from '../../core/codegen/script';
import { PlainError } from '../../core/run/failure';
import type { ParamValues } from '../../core/run/record';
import { holdsSecret } from '../../core/secrets/embedded-secrets';
import { listed } from '../../core/text/spelling';
import { secretNamesIn, type Secrets } from '../config/secrets';
import type { Settings } from '../config/settings';
import type { Observer } from '../system/observer';
import { isOnThisMachine } from '../config/addresses';
import { isNeededAtLaunch, refuseRelativeWarehouse, withFullPaths, withLaunchValues } from '../config/launch-settings';

const REDACTION = 'spark.redaction.regex';
/** Spark's own default, which setting ours would otherwise drop. */
const SPARK_REDACTS = '(?i)secret|password|token|access[.]?key';
/** As in `delta-spark_4.1_2.13` and `elasticsearch-spark-41_2.13`. */
const BUILT_FOR_4_1 = /(?<![\d.])4\.?1(?!\d)/;

/** One script on its way to one cluster. */
export interface Execution {
  cluster: Cluster;
  script: Script;
  /** What the cluster lists it as. */
  name: string;
  /** Where the script is taken to lie. */
  folder: string;
  /** All of the script's options but `--params`, whose file each kind of cluster places for itself. */
  args: string[];
  params: ParamValues;
  /** The secret parameters that were given a value, here or in `args`. */
  secretParams?: string[];
  jobSettings: JobSettings;
  secrets: Secrets;
  settings: Settings;
  observer: Observer;
  /** Takes each line that is printed, whether event or log. */
  onLine(line: string): void;
}

/** What a cluster knows of a script's end, beside the script's own `finished` event. */
export interface ExecutionEnd {
  /** It was told to stop, so a failure is no fault of the job's. */
  cancelled?: boolean;
  /** The error with which Spark failed to start, or went away. It explains a failure better than the script can. */
  lost?: unknown;
  /** Why it failed, should the script not have said. */
  crash?: PlainError;
  /** Why its outcome is not known, should the script not have said. */
  doubt?: string;
}

/** What a script, or a format, asks of Spark's start. */
export type Connector = Partial<Pick<Script, 'packages' | 'startConfigs'>>;

/** A job's settings win over its cluster's, and the cluster's jars over the versions that we pin. */
export function startNeedsOf(
  { cluster, script, jobSettings, secrets }: Execution,
  sparkVersion: string,
  ...base: Partial<StartNeeds>[]
): StartNeeds {
  const { packages, configs } = connectorNeeds(script, sparkVersion);
  const ofJob = { ...configs, ...jobSettings.filled };
  const needs = mergeNeeds(...base, { packages }, profileNeeds(cluster.profile), { configs: ofJob });
  refuseJarsOfOtherSpark(
    packages.filter((name) => needs.packages.includes(name)),
    sparkVersion,
    cluster,
  );
  const { profile, folder } = cluster;
  const keepsTablesHere = profile.type !== 'submit' || isOnThisMachine(secrets.expand(profile.master));
  const { catalogs } = jobSettings;
  if (keepsTablesHere) refuseRelativeWarehouse({ ...ofJob, ...catalogs }, { ...needs.configs, ...catalogs });
  return { ...needs, configs: withFullPaths(withLaunchValues(needs.configs, secrets), folder, keepsTablesHere) };
}

function refuseJarsOfOtherSpark(pinned: string[], sparkVersion: string, { name }: Cluster): void {
  const unfit = /^(3|4\.1)\b/.test(sparkVersion) ? [] : pinned.filter((jar) => BUILT_FOR_4_1.test(jar));
  if (unfit.length === 0) return;
  const cause = `The job needs ${listed(unfit, 'and')}, built for Spark 4.1, but the cluster "${name}" has Spark ${sparkVersion}.`;
  throw new PlainError('config', `${cause} Name the build for that Spark in its "packages".`);
}

export function connectorNeeds({ packages, startConfigs = {} }: Connector, sparkVersion: string): StartNeeds {
  return { packages: packages?.[sparkVersion.startsWith('3.') ? 'spark3' : 'spark4'] ?? [], configs: startConfigs };
}

/** Sets apart the settings that hold a `${env:NAME}`, or a secret in plain text that the launcher does not need. */
export function splitSecretConfigs(all: Record<string, string>) {
  const configs: Record<string, string> = {};
  const secretConfigs: Record<string, string> = {};
  for (const [key, value] of Object.entries(all)) {
    const isSecret = secretNamesIn(value).length > 0 || (isPlainSecret(key, value) && !isNeededAtLaunch(key));
    (isSecret ? secretConfigs : configs)[key] = value;
  }
  return { configs, secretConfigs };
}

const isPlainSecret = (key: string, value: string): boolean => key !== REDACTION && holdsSecret(key, value);

/** Adds the setting that keeps secret ones out of the Spark UI and Spark's event log. */
export function withRedaction(
  secretConfigs: Record<string, string>,
  configs: Record<string, string>,
): Record<string, string> {
  const inPlainText = Object.entries(configs).flatMap(([key, value]) => (isPlainSecret(key, value) ? [key] : []));
  const keys = [...Object.keys(secretConfigs), ...inPlainText].map((key) => `\\Q${key}\\E`);
  const others = configs[REDACTION] ?? SPARK_REDACTS;
  return keys.length > 0 ? { ...secretConfigs, [REDACTION]: [others, ...keys].join('|') } : {};
}
