/** Decides what session an execution needs. */
import { availableParallelism, totalmem } from 'node:os';
import path from 'node:path';
import { delta } from '../../core/catalog/formats/tables';
import type { ConnectProfile } from '../../core/clusters/config';
import { catalogOf, profileNeeds, type StartNeeds } from '../../core/clusters/start-configs';
import { connectorNeeds, startNeedsOf, type Connector, type Execution } from '../execution/execution';
import { secretNamesIn, type Secrets } from '../config/secrets';
import type { Settings } from '../config/settings';
import { withAccelerator } from '../setup/accelerator';
import { pythonPackagesFolder, sparkPython } from '../setup/python-environment';
import { shortHash } from '../system/short-hash';

const GIBIBYTE = 2 ** 30;

/** What every local Spark starts with, beside what its first script needs. */
export interface LocalStart {
  /** By default the embedded Spark loads Delta Lake, so that a run after a preview need not restart it. */
  connectors?: Connector[];
  configs?: Record<string, string>;
}

export interface SessionPlan {
  python: string;
  pythonPackages: string | undefined;
  /** Of a Spark Connect server, with its token. */
  url: string | undefined;
  /** Secrets are still placeholders here. */
  needs: StartNeeds;
  /** By catalog, what stands for the values of its settings. A session reads those only once. */
  catalogs: Record<string, string>;
  /** Stands for all else that only a restart can change. */
  identity: string;
}

export async function planSession(execution: Execution, local: LocalStart): Promise<SessionPlan> {
  const { cluster, secrets, settings, observer } = execution;
  const { profile } = cluster;
  secrets.requireAll(execution.script.environment);
  const url = profile.type === 'connect' ? connectUrl(profile, execution) : undefined;
  const { python, sparkVersion } = await sparkPython(settings, observer);
  const requirements = profile.python_packages ?? [];
  const pythonPackages =
    requirements.length > 0 ? await pythonPackagesFolder(settings, python, requirements, observer) : undefined;
  const connectors = (local.connectors ?? (settings.python ? [] : [delta])).map((one) =>
    connectorNeeds(one, sparkVersion),
  );
  const defaults = { configs: { ...localDefaults(settings), ...local.configs } };
  const needs = url
    ? profileNeeds(profile)
    : await withAccelerator(startNeedsOf(execution, sparkVersion, defaults, ...connectors), execution, sparkVersion);
  const secretValues = Object.values(needs.configs)
    .flatMap(secretNamesIn)
    .map((name) => secrets.require(name));
  const catalogs = catalogHashes({ ...needs.configs, ...execution.jobSettings.catalogs }, secrets);
  // A server may have a catalog of the same name, which a job that defines none would expect to find.
  const ofServer = url && [url, needs, catalogs];
  const identity = shortHash([python, pythonPackages, ofServer, secretValues, settings.mavenMirror]);
  return { python, pythonPackages, url, needs, catalogs, identity };
}

function catalogHashes(configs: Record<string, string>, secrets: Secrets): Record<string, string> {
  const hashes: Record<string, string> = {};
  for (const [key, value] of Object.entries(configs).sort()) {
    const catalog = catalogOf(key);
    if (catalog) hashes[catalog] = shortHash([hashes[catalog], key, secrets.expand(value)]);
  }
  return hashes;
}

function connectUrl({ url, token }: ConnectProfile, { secrets }: Execution): string {
  const expanded = secrets.expand(url).replace(/;$/, '');
  if (!token) return expanded;
  const separator = expanded.includes('/;') || expanded.endsWith('/') ? ';' : '/;';
  return `${expanded}${separator}token=${encodeURIComponent(secrets.expand(token).trim())}`;
}

function localDefaults(settings: Settings): Record<string, string> {
  const cores = availableParallelism();
  return {
    'spark.master': 'local[*]',
    'spark.app.name': 'Jobgraph',
    'spark.driver.host': '127.0.0.1',
    'spark.driver.bindAddress': '127.0.0.1',
    'spark.driver.memory': `${Math.min(8, Math.max(1, Math.round(totalmem() / GIBIBYTE / 4)))}g`,

    'spark.sql.warehouse.dir': path.join(settings.cacheFolder, 'warehouse'),
    'spark.ui.showConsoleProgress': 'false',
    // The Spark UI would keep 1,000 of each, with their plans, and so grow with every run.
    'spark.sql.ui.retainedExecutions': '100',
    'spark.ui.retainedJobs': '100',
    'spark.ui.retainedStages': '100',
    // The defaults, 200 and 50, suit a cluster. On one machine they mostly schedule empty tasks.
    'spark.sql.shuffle.partitions': String(cores * 4),
    'spark.databricks.delta.snapshotPartitions': String(Math.min(cores, 4)),
  };
}
