import { homedir } from 'node:os';
import path from 'node:path';

/** Each has an environment variable that gives its default, so that the command line can set it too. */
export interface RunnerSettings {
  /** A Python that has PySpark, used in place of the embedded one. `JOBGRAPH_PYTHON`. */
  python?: string;
  /** A Maven repository, used in place of Maven Central. `JOBGRAPH_MAVEN_MIRROR`. */
  mavenMirror?: string;
  /** Holds the embedded Spark and its jars. `JOBGRAPH_CACHE`. */
  cacheFolder?: string;
  /** How long an unused warm session stays. */
  idleMinutes?: number;
}

export interface Settings extends RunnerSettings {
  cacheFolder: string;
  idleMinutes: number;
}

export function withDefaults(settings: RunnerSettings = {}): Settings {
  const { JOBGRAPH_PYTHON, JOBGRAPH_MAVEN_MIRROR, JOBGRAPH_CACHE } = process.env;
  const python = settings.python || JOBGRAPH_PYTHON || undefined;
  return {
    // A bare name is looked up in PATH. A path must hold in the other folders that Python is started in.
    python: python && python !== path.basename(python) ? path.resolve(python) : python,
    mavenMirror: settings.mavenMirror || JOBGRAPH_MAVEN_MIRROR || undefined,
    cacheFolder: path.resolve(settings.cacheFolder || JOBGRAPH_CACHE || path.join(userCacheFolder(), 'jobgraph')),
    idleMinutes: settings.idleMinutes ?? 30,
  };
}

function userCacheFolder(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? path.join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return path.join(homedir(), 'Library', 'Caches');
  return process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
}
