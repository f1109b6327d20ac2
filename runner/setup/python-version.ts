import { statSync } from 'node:fs';
import { runProcess } from '../system/processes';

/** By the Python's path and the time of the file behind it. Asking on every preview would slow it. */
const versions = new Map<string, string>();

/** Such as 3.11. Undefined where it cannot be run, or does not find its own pip. */
export async function workingPythonVersion(python: string): Promise<string | undefined> {
  const key = `${python} ${statSync(python, { throwIfNoEntry: false })?.mtimeMs}`;
  if (!versions.has(key)) {
    const { output } = await runProcess([
      python,
      '-c',
      'import pip, sys; print("Python %d.%d" % sys.version_info[:2])',
    ]);
    const version = /^Python (\S+)$/m.exec(output.join('\n'))?.[1];
    if (version) versions.set(key, version);
  }
  return versions.get(key);
}
