import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import type { RunUpdate } from '../core/run/result';
import { withDefaults } from '../runner/config/settings';
import { installOnce } from '../runner/setup/install-once';
import { pipInstall, privateEnvironment, pythonPackagesFolder } from '../runner/setup/python-environment';

const run = promisify(execFile);

/** The conda installer as its makers publish it for Python, so that no conda need be installed. */
const RATTLER = 'py-rattler==0.30.0';

export const SPARQUET = ['sparquet==0.12.0', 'sparquet-cola==0.4.0'];

export const printPhases = {
  onUpdate: (update: RunUpdate) => update.type === 'phase' && console.log(`${update.message}…`),
};

const folderFor = (requirements: string[]): string =>
  path.join(withDefaults().cacheFolder, requirements.join('-').replaceAll('==', '-'));

/** The Python of an environment in the cache folder, which is made on first use. */
export function pythonWith(requirements: string[]): Promise<string> {
  return privateEnvironment(folderFor(requirements), requirements, printPhases);
}

/** The folder to put on the path of `python`. It holds no PySpark, so Sparquet runs on the same Spark as we do. */
export async function sparquetFolder(python: string): Promise<string> {
  const folder = folderFor(SPARQUET);
  await installOnce(folder, printPhases, () =>
    pipInstall([python], SPARQUET, ['--no-deps', '--target', folder], printPhases),
  );
  return folder;
}

export const pythonWithTools = (): Promise<string> => pythonWith(['ruff==0.17.8', 'mypy==2.5.0']);

export const pythonWithAirflow = (): Promise<string> => pythonWith(['apache-airflow==3.3.2']);

/** The folder of a package of conda-forge, which is installed on first use. `finish` may add to it. */
export async function condaPackage(
  name: string,
  version: string,
  finish?: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = path.join(withDefaults().cacheFolder, `${name}-${version}`);
  await installOnce(folder, printPhases, async () => {
    await run(await pythonWith([RATTLER]), ['scripts/install-conda-package.py', `${name}=${version}`, folder]);
    await finish?.(folder);
  });
  return folder;
}

/** The oldest Python and Spark that scripts support, which are those of EMR 7. */
export async function oldestSparkPython(): Promise<string> {
  const folder = await condaPackage('python', '3.9', async (made) => {
    await run(path.join(made, 'bin/python'), ['-m', 'ensurepip']);
    await run(path.join(made, 'bin/python'), ['-m', 'pip', 'install', '-q', 'pyspark==3.5.10']);
  });
  return path.join(folder, 'bin/python');
}

/** pytest goes beside that Python and not into it, since users' runs share it. */
export async function pytestCommand(
  python: string,
  libraries: string[] = [],
): Promise<{ command: string[]; env: NodeJS.ProcessEnv }> {
  const folder = await pythonPackagesFolder(withDefaults(), python, ['pytest==8.4.2', ...libraries], printPhases);
  return { command: [python, '-m', 'pytest', '-q'], env: { PYTHONPATH: folder } };
}
