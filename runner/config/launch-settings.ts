/** Settings that would silently miss their mark, given how and where Spark is launched. */
import path from 'node:path';
import { PlainError } from '../../core/run/failure';
import { secretNamesIn, type Secrets } from './secrets';

type Configs = Record<string, string>;

/** The launcher reads these from its command line, before a secret can be handed over. */
const PLAIN_AT_LAUNCH = /^spark\.(jars|jars\.(excludes|ivySettings)|driver\.(memory|extra(Class|Library)Path))$/;
const SENSITIVE_AT_LAUNCH = /^spark\.(jars\.repositories|driver\.(extra|default)JavaOptions)$/;

const FILE_LISTS = /^spark\.(jars|files|archives|submit\.pyFiles|jars\.ivySettings|yarn\.dist\.(jars|files|archives))$/;
const FILES =
  /^spark\.((kerberos|yarn)\.keytab|kubernetes\.(\w+\.podTemplate|authenticate\.(submission\.|driver\.)?\w+)File)$/;

export const isNeededAtLaunch = (key: string): boolean =>
  PLAIN_AT_LAUNCH.test(key) || (key.endsWith('JavaOptions') && key.startsWith('spark.driver.'));

/** Fills in the `${env:NAME}` of the settings that the launcher needs. */
export function withLaunchValues(configs: Configs, secrets: Secrets): Configs {
  const entries = Object.entries(configs).map(([key, value]): [string, string] => {
    if (SENSITIVE_AT_LAUNCH.test(key) && secretNamesIn(value).length > 0) {
      const cause = `${key} goes on a command line, which other users can see, so it cannot hold \${env:…}.`;
      throw new PlainError('config', `${cause} Write the value out, or keep a secret in a file that Spark reads.`);
    }
    return [key, PLAIN_AT_LAUNCH.test(key) ? secrets.expand(value) : value];
  });
  return Object.fromEntries(entries);
}

/** Spark runs in a temporary folder, where a relative path would find no jar and lose its tables. */
export function withFullPaths(configs: Configs, folder: string, keepsTablesHere: boolean): Configs {
  const inFull = (name: string): string => (isRelative(name) ? path.resolve(folder, name) : name);
  const entries = Object.entries(configs).map(([key, value]): [string, string] => {
    if (FILE_LISTS.test(key)) return [key, value.replace(/[^,\s][^,]*/g, inFull)];
    return [key, FILES.test(key) || (keepsTablesHere && isWarehouse(key, configs)) ? inFull(value) : value];
  });
  return Object.fromEntries(entries);
}

/** A job's script sets its own values again, so they cannot be put right for it. */
export function refuseRelativeWarehouse(ofJob: Configs, all: Configs): void {
  const [key] = Object.entries(ofJob).find(([key, value]) => isWarehouse(key, all) && isRelative(value)) ?? [];
  if (key === undefined) return;
  const cause = `${key} in the job's spark.configs is a relative path, so its tables would go with Spark's temporary folder.`;
  const remedy =
    "Write it in full, or move it to the cluster's configs, where it starts at the folder of jobgraph.json.";
  throw new PlainError('config', `${cause} ${remedy}`);
}

const isRelative = (name: string): boolean => !/^(?:$|[/\\]|[a-z][\w+.-]*:|\$\{)/i.test(name);

/** In other kinds of catalog, such as REST, the warehouse may be a name. */
function isWarehouse(key: string, configs: Configs): boolean {
  const catalog = /^(spark\.sql\.catalog\.[^.]+)\.warehouse$/.exec(key)?.[1];
  const kind = configs[`${catalog}.type`] ?? configs[`${catalog}.catalog-impl`] ?? '';
  return key === 'spark.sql.warehouse.dir' || /hadoop|hive|jdbc/i.test(kind);
}
