import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { explainLaunchFailure } from '../../core/clusters/explain';
import { mergeNeeds, type StartNeeds } from '../../core/clusters/start-configs';
import { runProcess } from '../system/processes';
import { sparkEnvironment } from '../config/spark-environment';
import { confArgumentsWithoutSecrets, readSparkDefaults } from '../config/spark-submit';
import type { Settings } from '../config/settings';
import { shortHash } from '../system/short-hash';
import { notifyLog, notifyPhase, type Observer } from '../system/observer';
import { installOnce, whileInstalling } from './install-once';
import { findJava } from './prerequisites';

const RESOLVER_CONFIGS = ['spark.jars.repositories', 'spark.jars.excludes', 'spark.jars.ivySettings'];

const FIND_HOME = `import importlib.util, os, subprocess, sys
home = os.environ.get("SPARK_HOME") or importlib.util.find_spec("pyspark").submodule_search_locations[0]`;

const LIST_JARS = `${FIND_HOME}
print(*os.listdir(os.path.join(home, "jars")))`;

// Python finds Spark's launcher, and can start it on Windows, where it is a batch file.
const RUN_TOOL = `${FIND_HOME}
tool = os.path.join(home, "bin", sys.argv[1] + (".cmd" if os.name == "nt" else ""))
sys.exit(subprocess.call([tool, *sys.argv[2:]], env={**os.environ, "SPARK_HOME": home}))`;

/** The command for one of the tools that come with a Python's PySpark. */
export function sparkTool(python: string, tool: 'spark-submit' | 'spark-class'): string[] {
  return [python, '-c', RUN_TOOL, tool];
}

/**
 * The settings that start Spark with these needs. Packages are fetched once and then named as files, so that later
 * starts need no network and never share a half-written cache with another process.
 */
export async function withJars(
  needs: StartNeeds,
  settings: Settings,
  python: string,
  observer: Observer,
): Promise<Record<string, string>> {
  if (needs.packages.length === 0) return needs.configs;
  const fetched = await fetchJars(needs, settings, python, observer);
  // Spark would copy each at every start, and then load its own. Ivy puts the group before a jar's name.
  const { output } = await runProcess([python, '-c', LIST_JARS], { env: sparkEnvironment(settings, python) });
  const sparkHas = new Set(output.flatMap((line) => line.split(' ')));
  const urls = fetched.filter((url) => !sparkHas.has(path.basename(url).replace(/^.*?_/, '')));
  return mergeNeeds({ configs: needs.configs }, { configs: { 'spark.jars': urls.join(',') } }).configs;
}

/** The URLs, in the cache folder, of the packages' jars and of those that they depend on. */
export async function fetchJars(
  { packages, configs }: StartNeeds,
  settings: Settings,
  python: string,
  observer: Observer,
): Promise<string[]> {
  const resolver = Object.fromEntries(Object.entries(configs).filter(([key]) => RESOLVER_CONFIGS.includes(key)));
  const folder = path.join(settings.cacheFolder, 'jars', shortHash([packages.toSorted(), resolver]));
  const ivy = path.join(settings.cacheFolder, 'ivy');
  await installOnce(folder, observer, () =>
    whileInstalling(ivy, observer, async () => {
      await findJava(settings);
      notifyPhase(observer, 'installing', `Fetching ${packages.join(', ')}`);
      const [fetched, nothing] = [path.join(ivy, 'jars'), path.join(ivy, 'nothing.py')];
      await rm(fetched, { recursive: true, force: true });
      await mkdir(fetched, { recursive: true });
      await writeFile(nothing, '');
      const [env, secretsFile] = [sparkEnvironment(settings, python), path.join(ivy, 'secrets.conf')];
      const all = { ...resolver, 'spark.jars.ivy': ivy, 'spark.jars.packages': packages.join(',') };
      const options = await confArgumentsWithoutSecrets(all, secretsFile, readSparkDefaults(env));
      const command = [...sparkTool(python, 'spark-submit'), '--master', 'local', ...options, nothing];
      const { code, output } = await runProcess(command, {
        env,
        signal: observer.signal,
        onLine(line) {
          notifyLog(observer, line);
          const jar = /^downloading \S+\/(\S+\.jar)/.exec(line)?.[1];
          if (jar) notifyPhase(observer, 'installing', `Downloading ${jar}`);
        },
      }).finally(() => rm(secretsFile, { force: true }));
      if (code !== 0) throw explainLaunchFailure(output);
      for (const name of await readdir(fetched)) await rename(path.join(fetched, name), path.join(folder, name));
    }),
  );
  const names = (await readdir(folder)).filter((name) => name.endsWith('.jar'));
  return names.map((name) => pathToFileURL(path.join(folder, name)).href.replaceAll(',', '%2C'));
}
