/** Decides spark-submit's command line and environment. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SubmitProfile } from '../../core/clusters/config';
import { withPackages } from '../../core/clusters/start-configs';
import { PlainError } from '../../core/run/failure';
import { IS_WINDOWS } from '../system/processes';
import { secretNamesIn } from '../config/secrets';
import { mirrorEnvironment, sparkEnvironment } from '../config/spark-environment';
import { withAccelerator } from '../setup/accelerator';
import { sparkJavaOptions } from '../setup/class-archive';
import { confArguments, sparkTool, withJars } from '../setup/jars';
import { findJava, findPython } from '../setup/prerequisites';
import { pythonPackagesFolder, SPARK_VERSION, sparkPython } from '../setup/python-environment';
import { libraryArchives, missingLibraries } from '../setup/python-libraries';
import { isOnThisMachine, requireReachable } from '../config/addresses';
import { splitSecretConfigs, startNeedsOf, withRedaction, type Execution } from '../execution/execution';

const PY_FILES = 'spark.submit.pyFiles';

export interface Submission {
  /** The Python that watches over spark-submit. */
  python: string[];
  sparkSubmit: string[];
  master: string;
  options: string[];
  env: NodeJS.ProcessEnv;
  /** Still with their placeholders, which the driver fills in. */
  secretConfigs: Record<string, string>;
  driverIsHere: boolean;
}

export async function planSubmission(profile: SubmitProfile, execution: Execution): Promise<Submission> {
  const { cluster, script, secrets, settings, observer } = execution;
  const master = secrets.expand(profile.master);
  const driverIsHere = profile.deploy_mode !== 'cluster';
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
    ...(ours && driverIsHere && { 'spark.log.level': 'WARN' }),
    ...(allHere && { 'spark.driver.host': '127.0.0.1', 'spark.driver.bindAddress': '127.0.0.1' }),
    ...(allHere && pythonPackages && { 'spark.executorEnv.PYTHONPATH': pythonPackages }),
  };
  const sparkVersion = ours?.sparkVersion ?? profile.spark_version ?? SPARK_VERSION;
  const ofJob = startNeedsOf(execution, sparkVersion, { configs: defaults });
  const needs = await withAccelerator(ofJob, execution, sparkVersion, master);
  const all = ours && driverIsHere ? await withJars(needs, settings, ours.python, observer) : withPackages(needs);
  const { configs, secretConfigs } = splitSecretConfigs(all);
  const names = [...script.environment, ...Object.values(secretConfigs).flatMap(secretNamesIn)];

  const wanted = script.pythonLibraries ?? [];
  const missing = driverIsHere ? await missingLibraries(driverPython, wanted) : wanted;
  const archives = (await libraryArchives(settings, python, missing, observer)).map((file) => pathToFileURL(file).href);
  if (archives.length > 0) configs[PY_FILES] = [configs[PY_FILES], ...archives].filter(Boolean).join(',');

  const start = ours && driverIsHere && { settings, python: ours.python, jars: configs['spark.jars'] };
  const env = {
    ...(ours
      ? sparkEnvironment(settings, ours.python, pythonPackages)
      : { ...process.env, ...mirrorEnvironment(settings) }),
    ...(!ours &&
      pythonPackages && { PYTHONPATH: [pythonPackages, process.env.PYTHONPATH].filter(Boolean).join(path.delimiter) }),
    // Other machines do not have our Python.
    ...(!allHere && { PYSPARK_PYTHON: process.env.PYSPARK_PYTHON }),
    ...(!driverIsHere && { PYSPARK_DRIVER_PYTHON: undefined }),
    ...(start && { SPARK_SUBMIT_OPTS: await sparkJavaOptions(start, observer) }),
    ...(allHere && { SPARK_LOCAL_IP: '127.0.0.1' }),
    ...(driverIsHere && secrets.requireAll(names)),
    SPARK_REMOTE: undefined,
  };
  const mode = ['--master', master, '--deploy-mode', driverIsHere ? 'client' : 'cluster'];
  const options = [...mode, ...confArguments(configs)];
  const sparkSubmit = ours ? sparkTool(ours.python, 'spark-submit') : [ownTool ?? ''];
  return {
    python,
    sparkSubmit,
    master,
    options,
    env,
    secretConfigs: withRedaction(secretConfigs, configs),
    driverIsHere,
  };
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

/** A path starts at the folder of `jobgraph.json`, and a bare name is looked up in PATH. */
function locate(program: string, folder: string): string {
  const folders = program === path.basename(program) ? (process.env.PATH ?? '').split(path.delimiter) : [folder];
  const endings = IS_WINDOWS ? ['.cmd', ''] : [''];
  const found = folders
    .flatMap((place) => endings.map((ending) => path.resolve(place, program + ending)))
    .find(existsSync);
  if (found) return found;
  const remedy = 'Correct spark_submit in jobgraph.json, or remove it to use the embedded one.';
  throw new PlainError('config', `${program} was not found. ${remedy}`);
}
