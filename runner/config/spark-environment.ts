import path from 'node:path';
import type { Settings } from './settings';

/** The environment for Spark's launcher and for the Python that runs a script. */
export function sparkEnvironment(settings: Settings, python: string, pythonPackages?: string): NodeJS.ProcessEnv {
  const inherited = settings.python ? process.env.PYTHONPATH : undefined;
  return {
    ...process.env,
    // Left by another Spark on this machine, these would pair our PySpark with its jars, settings or server.
    ...(settings.python ? {} : { SPARK_HOME: undefined, SPARK_CONF_DIR: undefined, PYTHONHOME: undefined }),
    SPARK_REMOTE: undefined,
    SPARK_API_MODE: undefined,
    SPARK_CONNECT_MODE: undefined,
    SPARK_CONNECT_MODE_ENABLED: undefined,
    PYSPARK_SUBMIT_ARGS: undefined,
    PYSPARK_DRIVER_PYTHON_OPTS: undefined,
    PYSPARK_PYTHON: python,
    PYSPARK_DRIVER_PYTHON: python,
    PYTHONPATH: [pythonPackages, inherited].filter(Boolean).join(path.delimiter) || undefined,
    PYTHONUTF8: '1',
    PYTHONUNBUFFERED: '1',
    ...mirrorEnvironment(settings),
  };
}

/** Spark resolves packages with Ivy, which takes this in place of Maven Central. */
export function mirrorEnvironment({ mavenMirror }: Settings): NodeJS.ProcessEnv {
  return mavenMirror ? { DEFAULT_ARTIFACT_REPOSITORY: mavenMirror.replace(/\/?$/, '/') } : {};
}
