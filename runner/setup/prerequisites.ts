import { stat } from 'node:fs/promises';
import path from 'node:path';
import { NEEDS_WINUTILS } from '../../core/clusters/explain';
import { PlainError } from '../../core/run/failure';
import { IS_WINDOWS, runProcess } from '../system/processes';
import type { Settings } from '../config/settings';

export interface Program {
  command: string[];
  version: string;
}

const PROBE_MS = 60_000;
/** The Hadoop in Spark 4.1 cannot tell who the user is on a later one. */
const NEWEST_JAVA = 22;

const PYTHON_NAMES = ['python3', 'python', ...[14, 13, 12, 11, 10].map((minor) => `python3.${minor}`)];

/** The Python from which private environments are made. */
export async function findPython(): Promise<Program> {
  const candidates = [...(IS_WINDOWS ? [['py', '-3']] : []), ...PYTHON_NAMES.map((name) => [name])];
  let tooOld: string | undefined;
  for (const command of candidates) {
    const [, version, minor] = /^Python (3\.(\d+)\S*)/m.exec(await outputOf([...command, '--version'])) ?? [];
    if (version && Number(minor) >= 10) return { command, version };
    tooOld ??= version;
  }
  const how = howToInstall('brew install python', 'winget install Python.Python.3.12', 'python3-venv');
  const found = tooOld ? `found only ${tooOld}` : 'none was found';
  throw new PlainError('setup', `Spark needs Python 3.10 or newer, and ${found}. ${how}`);
}

/** The Java that Spark's launcher will pick. `javaHomeTool` is macOS's, which finds an installed Java by its version. */
export async function findJava({ python }: Settings, javaHomeTool = '/usr/libexec/java_home'): Promise<Program> {
  const fits = ({ version }: Program): boolean =>
    // A user's own PySpark may be of a later line, which runs on a later Java.
    parseInt(version) >= 17 && (Boolean(python) || parseInt(version) <= NEWEST_JAVA);
  const home = process.env.JAVA_HOME;
  const usual = await javaIn(home);
  if (fits(usual)) return usual;
  // On macOS, `java` is the newest one that is installed, whatever is installed after it.
  for (const wanted of home ? [] : ['21', '17']) {
    const otherHome = (await outputOf([javaHomeTool, '-v', wanted])).trim();
    const other = path.isAbsolute(otherHome) && (await javaIn(otherHome));
    if (!other || !fits(other)) continue;
    // Every Spark that is started from now on inherits it.
    process.env.JAVA_HOME = otherHome;
    return other;
  }
  const { version } = usual;
  const how = howToInstall('brew install --cask temurin@21', 'winget install Microsoft.OpenJDK.21', 'openjdk-17-jre');
  const where = home ? `JAVA_HOME (${home})` : 'PATH';
  const found = version ? `${where} has ${version}` : `there is none in ${where}`;
  throw new PlainError('setup', `Spark needs Java 17 or 21, and ${found}. ${how} Or point JAVA_HOME at one.`);
}

/** Its version is empty where there is none. */
async function javaIn(home: string | undefined): Promise<Program> {
  const command = [home ? path.join(home, 'bin', 'java') : 'java'];
  return { command, version: /version "(\d[^"]*)"/.exec(await outputOf([...command, '-version']))?.[1] ?? '' };
}

export async function findWinutils(): Promise<string> {
  const file = path.join(process.env.HADOOP_HOME ?? '', 'bin', 'winutils.exe');
  if (path.isAbsolute(file) && (await stat(file).catch(() => undefined))) return file;
  throw new PlainError('setup', NEEDS_WINUTILS);
}

/** The version of the PySpark that a user's own Python has. */
export async function pysparkVersionOf(python: string): Promise<string> {
  const remedy = 'or clear the setting jobgraph.spark.python (JOBGRAPH_PYTHON) to use the embedded Spark.';
  const probe = [python, '-c', 'import pyspark; print("pyspark", pyspark.__version__)'];
  const { error, output } = await runProcess(probe, { signal: AbortSignal.timeout(PROBE_MS) });
  if (error) throw new PlainError('setup', `There is no Python to run at ${python}. Correct the path, ${remedy}`);
  const [, version] = /^pyspark (\S+)/m.exec(output.join('\n')) ?? [];
  if (!version) throw new PlainError('setup', `${python} has no PySpark. Install it there with pip, ${remedy}`);
  if (/^(3\.5|[4-9])\./.test(version)) return version;
  throw new PlainError('setup', `${python} has PySpark ${version}, and jobs need 3.5 or newer. Upgrade it, ${remedy}`);
}

async function outputOf(command: string[]): Promise<string> {
  const { output } = await runProcess(command, { signal: AbortSignal.timeout(PROBE_MS) });
  return output.join('\n');
}

function howToInstall(onMac: string, onWindows: string, debianPackage: string): string {
  if (process.platform === 'darwin') return `Install it with "${onMac}".`;
  if (IS_WINDOWS) return `Install it with "${onWindows}".`;
  return `Install it with your package manager, such as "sudo apt install ${debianPackage}".`;
}
