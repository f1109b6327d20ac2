import path from 'node:path';
import { FORMATS } from '../../core/catalog/formats/formats';
import { SPARK_VERSIONS } from '../../core/catalog/formats/options';
import { PlainError } from '../../core/run/failure';
import { IS_WINDOWS, runProcess } from '../system/processes';
import type { Settings } from '../config/settings';
import { shortHash } from '../system/short-hash';
import { notifyLog, notifyPhase, type Observer } from '../system/observer';
import { forgetInstall, installOnce, isInstalled } from './install-once';
import { findPython, pysparkVersionOf } from './prerequisites';
import { workingPythonVersion } from './python-version';

export const SPARK_VERSION = SPARK_VERSIONS.spark4;

const SPARK_REQUIREMENTS = [
  `pyspark[connect]==${SPARK_VERSION}`,
  ...FORMATS.flatMap((format) => format.pythonLibraries ?? []),
];

/** A Python that has PySpark. */
export interface SparkPython {
  python: string;
  sparkVersion: string;
}

/** Asking takes longer than a preview does. */
const ownSparkVersions = new Map<string, string>();

export async function sparkPython(settings: Settings, observer: Observer): Promise<SparkPython> {
  if (settings.python) {
    const sparkVersion = ownSparkVersions.get(settings.python) ?? (await pysparkVersionOf(settings.python));
    ownSparkVersions.set(settings.python, sparkVersion);
    return { python: settings.python, sparkVersion };
  }
  const python = await privateEnvironment(embeddedFolder(settings), SPARK_REQUIREMENTS, observer);
  return { python, sparkVersion: SPARK_VERSION };
}

export function embeddedFolder(settings: Settings): string {
  return path.join(settings.cacheFolder, `spark-${SPARK_VERSION}`);
}

const pythonIn = (folder: string): string => path.join(folder, IS_WINDOWS ? 'Scripts/python.exe' : 'bin/python');

/** After an upgrade of the machine's Python, an environment's link to it dangles or finds none of the packages. */
export async function environmentWorks(folder: string): Promise<boolean> {
  return isInstalled(folder) && (await workingPythonVersion(pythonIn(folder))) !== undefined;
}

/** Makes a virtual environment with these requirements, once, and gives the path of its Python. */
export async function privateEnvironment(folder: string, requirements: string[], observer: Observer): Promise<string> {
  const python = pythonIn(folder);
  if (isInstalled(folder) && !(await environmentWorks(folder))) await forgetInstall(folder);
  await installOnce(folder, observer, async () => {
    notifyPhase(observer, 'installing', `Making a private Python environment in ${folder}`);
    const { command } = await findPython();
    const { code, output } = await runProcess([...command, '-m', 'venv', folder], { signal: observer.signal });
    if (code !== 0) {
      const remedy = 'On Debian and Ubuntu, run "sudo apt install python3-venv".';
      throw new PlainError('setup', `Python could not make an environment in ${folder}: ${output[0]} ${remedy}`);
    }
    await pipInstall([python], requirements, [], observer);
  });
  return python;
}

/** Installs a profile's `python_packages` apart from any environment, and gives the folder for `PYTHONPATH`. */
export async function pythonPackagesFolder(
  settings: Settings,
  python: string,
  requirements: string[],
  observer: Observer,
  pipOptions: string[] = [],
): Promise<string> {
  const name = shortHash([python, await workingPythonVersion(python), requirements.toSorted()]);
  const folder = path.join(settings.cacheFolder, 'python-packages', name);
  await installOnce(folder, observer, () =>
    pipInstall([python], requirements, ['--target', folder, ...pipOptions], observer),
  );
  return folder;
}

export async function pipInstall(
  python: string[],
  requirements: string[],
  options: string[],
  observer: Observer,
): Promise<void> {
  const names = requirements.join(', ');
  notifyPhase(observer, 'installing', `Installing ${names}`);
  const quiet = ['--no-input', '--disable-pip-version-check', '--progress-bar', 'off'];
  const { code, output } = await runProcess(
    [...python, '-m', 'pip', 'install', ...quiet, ...options, ...requirements],
    {
      signal: observer.signal,
      env: { ...process.env, PYTHONUNBUFFERED: '1', PYTHONPATH: undefined, PIP_USER: '0' },
      onLine(line) {
        notifyLog(observer, line);
        const progress =
          /^\s*(Downloading \S+(?<!metadata) \(.* MB\)|Building wheels|Installing collected packages)/.exec(line);
        if (progress?.[1]) notifyPhase(observer, 'installing', progress[1].replace(/\S*\//, ''));
      },
    },
  );
  if (code === 0) return;
  const cause = output.findLast((line) => line.startsWith('ERROR:'))?.slice('ERROR: '.length) ?? output.at(-1);
  const remedy = 'Check the names, the network and the free disk space. Behind a mirror, set PIP_INDEX_URL.';
  throw new PlainError('setup', `pip could not install ${names}: ${cause?.replace(/\.$/, '')}. ${remedy}`);
}
