/** Decides spark-submit's command line and environment. */
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SubmitProfile } from '../../core/clusters/config';
import { withPackages } from '../../core/clusters/start-configs';
import { isInCluster, isKubernetes, misplacedSettings, missingSettings } from '../../core/clusters/submit-problems';
import { PlainError } from '../../core/run/failure';
import { findPrograms } from '../system/find-program';
import { mirrorEnvironment, sparkEnvironment } from '../config/spark-environment';
import {
  confArgumentsWithoutSecrets,
  findSparkSubmit,
  parseSparkDefaults,
  readSparkDefaults,
} from '../config/spark-submit';
import { withAccelerator } from '../setup/accelerator';
import { sparkJavaOptions } from '../setup/class-archive';
import { sparkTool, withJars } from '../setup/jars';
import { findJava, findPython } from '../setup/prerequisites';
import { pythonPackagesFolder, SPARK_VERSION, sparkPython } from '../setup/python-environment';
import { libraryArchives, missingLibraries } from '../setup/python-libraries';
import { isOnThisMachine, requireReachable } from '../config/addresses';
import { startNeedsOf, type Execution } from '../execution/execution';
import type { ClusterManager } from './cluster-manager';
import { Kubernetes, type KubernetesAccess } from './kubernetes';
import { routeConfigs } from './route-configs';
import { findYarn, Yarn } from './yarn';

const PY_FILES = 'spark.submit.pyFiles';
const LOG_LEVEL = 'spark.log.level';

export interface Submission {
  /** The Python that watches over spark-submit. */
  python: string[];
  sparkSubmit: string[];
  options: string[];
  env: NodeJS.ProcessEnv;
  /** Still with their placeholders, which the driver fills in. */
  driverConfigs: Record<string, string>;
  /** To set once Spark is up. */
  logLevel: string | null;
  driverIsHere: boolean;
  manager: ClusterManager | undefined;
}

/** `folder` is private, and goes when spark-submit ends. */
export async function planSubmission(
  profile: SubmitProfile,
  execution: Execution,
  folder: string,
): Promise<Submission> {
  const { cluster, script, secrets, settings, observer } = execution;
  const master = secrets.expand(profile.master);
  const driverIsHere = !isInCluster(profile);
  if (!driverIsHere) refuseSecretParams(execution);
  const allHere = isOnThisMachine(master);
  const ownTool = profile.spark_submit && locate(profile.spark_submit, cluster.folder);
  await requireReachable(cluster, master, observer.signal);
  if (!ownTool) await findJava(settings);
  const ours = ownTool ? undefined : await sparkPython(settings, observer);
  const python = ours ? [ours.python] : (await findPython()).command;

  const requirements = profile.python_packages ?? [];
  const driverPython = ours?.python ?? process.env.PYSPARK_DRIVER_PYTHON ?? process.env.PYSPARK_PYTHON ?? 'python3';
  const pythonPackages =
    requirements.length > 0 ? await pythonPackagesFolder(settings, driverPython, requirements, observer) : undefined;
  const defaults = {
    'spark.app.name': execution.name,
    // A second attempt would repeat an append.
    ...(master === 'yarn' && { 'spark.yarn.maxAppAttempts': '1' }),
    // Until Spark is up, YARN's reports say which application this is, and what it waits for.
    ...(ours && driverIsHere && master !== 'yarn' && { [LOG_LEVEL]: 'WARN' }),
    ...(!driverIsHere && {
      [master === 'yarn' ? 'spark.yarn.submit.waitAppCompletion' : 'spark.kubernetes.submission.waitAppCompletion']:
        'true',
    }),
    ...(allHere && { 'spark.driver.host': '127.0.0.1', 'spark.driver.bindAddress': '127.0.0.1' }),
    ...(allHere && pythonPackages && { 'spark.executorEnv.PYTHONPATH': pythonPackages }),
  };
  const sparkVersion = ours?.sparkVersion ?? profile.spark_version ?? SPARK_VERSION;
  const ofJob = startNeedsOf(execution, sparkVersion, { configs: defaults });
  const needs = await withAccelerator(ofJob, execution, sparkVersion, master);
  const inherited = ours
    ? sparkEnvironment(settings, ours.python, pythonPackages)
    : { ...process.env, ...mirrorEnvironment(settings) };
  const sparkDefaults = readSparkDefaults(inherited, ownTool);
  const ofSpark = parseSparkDefaults(sparkDefaults);
  refuseFaultyProfile({ ...profile, master }, withPackages(needs), ofSpark, execution);
  // A pod fetches its jars itself, since it may need them to read what is uploaded.
  const fetchesHere = ours && (driverIsHere || master === 'yarn');
  const all = fetchesHere ? await withJars(needs, settings, ours.python, observer) : withPackages(needs);
  const { forSparkSubmit: configs, forDriver, env: ofConfigs } = routeConfigs(profile, all, secrets);

  const wanted = script.pythonLibraries ?? [];
  const missing = driverIsHere ? await missingLibraries(driverPython, wanted) : wanted;
  const archives = (await libraryArchives(settings, python, missing, observer)).map((file) => pathToFileURL(file).href);
  if (archives.length > 0) configs[PY_FILES] = [configs[PY_FILES], ...archives].filter(Boolean).join(',');

  const start = ours && driverIsHere && { settings, python: ours.python, jars: configs['spark.jars'] };
  const env = {
    ...inherited,
    ...(!ours &&
      pythonPackages && { PYTHONPATH: [pythonPackages, process.env.PYTHONPATH].filter(Boolean).join(path.delimiter) }),
    // Other machines do not have our Python.
    ...(!allHere && { PYSPARK_PYTHON: process.env.PYSPARK_PYTHON }),
    ...(!driverIsHere && { PYSPARK_DRIVER_PYTHON: undefined }),
    ...(start && { SPARK_SUBMIT_OPTS: await sparkJavaOptions(start, observer) }),
    ...(allHere && { SPARK_LOCAL_IP: '127.0.0.1' }),
    ...(driverIsHere && secrets.requireAll(script.environment)),
    ...ofConfigs,
    SPARK_REMOTE: undefined,
  };
  const mode = ['--master', master, '--deploy-mode', driverIsHere ? 'client' : 'cluster'];
  const secretsFile = path.join(folder, 'secrets.conf');
  const options = [...mode, ...(await confArgumentsWithoutSecrets(configs, secretsFile, sparkDefaults, sparkVersion))];
  const sparkSubmit = ours ? sparkTool(ours.python, 'spark-submit') : [ownTool ?? ''];
  return {
    python,
    sparkSubmit,
    options,
    env,
    driverConfigs: forDriver,
    logLevel: ours && driverIsHere && !(LOG_LEVEL in all) ? 'WARN' : null,
    driverIsHere,
    manager: managerOf({ master, configs: { ...ofSpark, ...configs }, env, sparkSubmit, python }, driverIsHere),
  };
}

function refuseFaultyProfile(
  profile: SubmitProfile,
  configs: Record<string, string>,
  ofSpark: Record<string, string>,
  { cluster, secrets }: Execution,
): void {
  const problems = [
    ...missingSettings(profile, { ...ofSpark, ...configs }),
    ...misplacedSettings(profile, configs, (text) => secrets.expand(text)),
  ];
  const lead = `Nothing was submitted. Correct the configs of the cluster "${cluster.name}" in jobgraph.json:`;
  if (problems.length > 0) throw new PlainError('config', [lead, ...problems.map(({ message }) => message)].join('\n'));
}

/** A driver on the cluster is not started unless it can be heard and stopped. */
function managerOf(access: Omit<KubernetesAccess, 'kubectl'>, driverIsHere: boolean): ClusterManager | undefined {
  const yarn = findYarn();
  if (access.master === 'yarn' && (yarn || driverIsHere)) return new Yarn(yarn, access.env);
  if (driverIsHere) return undefined;
  const [kubectl] = isKubernetes(access.master) ? findPrograms('kubectl') : [];
  if (kubectl) return new Kubernetes({ ...access, kubectl });
  const lack = isKubernetes(access.master)
    ? 'kubectl, which is not in PATH'
    : "Hadoop's yarn, which is neither in HADOOP_HOME nor in PATH";
  throw new PlainError(
    'setup',
    `In cluster mode a run's outcome is fetched with ${lack}. Install it, or use the deploy_mode client.`,
  );
}

/** In cluster mode the parameters are uploaded with the script, to a folder that outlasts the run. */
function refuseSecretParams({ secretParams: [name] = [] }: Execution): void {
  if (name === undefined) return;
  const remedy = 'Write ${env:NAME} in its place, and set that variable where the driver runs.';
  throw new PlainError(
    'config',
    `In cluster mode the secret parameter "${name}" would be uploaded in a file. ${remedy}`,
  );
}

function locate(program: string, folder: string): string {
  const found = findSparkSubmit(program, folder);
  if (found) return found;
  const remedy = 'Correct spark_submit in jobgraph.json, or remove it to use the embedded one.';
  throw new PlainError('config', `${program} was not found. ${remedy}`);
}
