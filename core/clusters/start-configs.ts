/** What a Spark must be started with, and whether one that is already up will do. */
import type { ClusterProfile } from './config';

export interface StartNeeds {
  /** Maven coordinates. */
  packages: string[];
  configs: Record<string, string>;
}

const PACKAGES = 'spark.jars.packages';
const EXTENSIONS = 'spark.sql.extensions';
export const SESSION_CATALOG = 'spark.sql.catalog.spark_catalog';
const LISTS = new Set([EXTENSIONS, 'spark.jars', 'spark.jars.repositories', 'spark.jars.excludes', 'spark.plugins']);

// Spark SQL's, Delta's and Hadoop's settings can change in a running session, but for these few.
export const READ_AT_START =
  /^spark\.(sql\.(extensions|warehouse\.dir|catalogImplementation|catalog\.)|(?!sql\.|databricks\.|hadoop\.))/;

/** Later needs win, but lists add up. Of one artifact, the last version named is kept. */
export function mergeNeeds(...all: Partial<StartNeeds>[]): StartNeeds {
  const packages = new Map<string, string>();
  const configs: Record<string, string> = {};
  for (const needs of all) {
    const { [PACKAGES]: listed, ...others } = needs.configs ?? {};
    for (const name of [...(needs.packages ?? []), ...items(listed)]) packages.set(artifactOf(name), name);
    for (const [key, value] of Object.entries(others)) {
      configs[key] = LISTS.has(key) ? [...new Set([...items(configs[key]), ...items(value)])].join(',') : value;
    }
  }
  return { packages: [...packages.values()], configs };
}

export function profileNeeds(profile: ClusterProfile): StartNeeds {
  const configs = Object.entries(profile.configs ?? {}).map(([key, value]) => [key, String(value)] as const);
  return mergeNeeds({ packages: profile.packages, configs: Object.fromEntries(configs) });
}

/** Connectors that a job does not use cannot change its rows, so it may run among them. Other settings could. */
export function satisfies(running: StartNeeds, wanted: StartNeeds): boolean {
  const keys = new Set([...Object.keys(running.configs), ...Object.keys(wanted.configs)]);
  return (
    wanted.packages.every((name) => running.packages.includes(name)) &&
    [...keys].every((key) => {
      const [has, wants] = [running.configs[key], wanted.configs[key]];
      if (key === EXTENSIONS) return items(wants).every((name) => items(has).includes(name));
      const catalog = catalogOf(key);
      // Spark reads a catalog's settings when it is first used, and never again.
      if (catalog && !(hasCatalog(running, catalog) && hasCatalog(wanted, catalog))) {
        return catalog !== SESSION_CATALOG || !hasCatalog(wanted, catalog);
      }
      return has === wants;
    })
  );
}

/** The settings of catalogs that a running Spark has yet to hear of. They can be given to it as it runs. */
export function newCatalogs(running: StartNeeds, wanted: StartNeeds): Record<string, string> {
  return Object.fromEntries(
    Object.entries(wanted.configs).filter(([key]) => catalogOf(key) && !(key in running.configs)),
  );
}

/** What a restart carries over, so that two jobs with different connectors do not restart Spark in turn. */
export function connectorsOf({ packages, configs }: StartNeeds): StartNeeds {
  const kept = Object.entries(configs).filter(([key]) => key === EXTENSIONS || key === SESSION_CATALOG);
  return { packages, configs: Object.fromEntries(kept) };
}

export function withPackages({ packages, configs }: StartNeeds): Record<string, string> {
  return packages.length > 0 ? { ...configs, [PACKAGES]: packages.join(',') } : configs;
}

export function catalogOf(key: string): string | undefined {
  return /^spark\.sql\.catalog\.[^.]+/.exec(key)?.[0];
}

/** Without its version, and without the versions of Spark and Scala that connectors carry in their names. */
function artifactOf(coordinates: string): string {
  return coordinates.replace(/(_2\.1\d)?:[^:]*$/, '').replace(/(?<=spark(-runtime)?)[-_]?[34]\.?\d(?=-|$)/, '');
}

function hasCatalog(needs: StartNeeds, catalog: string): boolean {
  return Object.keys(needs.configs).some((key) => catalogOf(key) === catalog);
}

function items(list = ''): string[] {
  return list
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}
