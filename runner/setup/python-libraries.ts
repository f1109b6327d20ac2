/** The libraries that a script's formats import. They are pure Python, so one zip file of each serves every Python. */
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { PlainError } from '../../core/run/failure';
import type { Settings } from '../config/settings';
import type { Observer } from '../system/observer';
import { runProcess } from '../system/processes';
import { installOnce } from './install-once';
import { pipInstall } from './python-environment';

/** By Python and library. Asking takes longer than a preview does. */
const present = new Set<string>();

/** Those that this Python cannot import. */
export async function missingLibraries(python: string, requirements: readonly string[]): Promise<string[]> {
  const missing: string[] = [];
  for (const requirement of requirements) {
    const key = JSON.stringify([python, requirement]);
    const probe = `import importlib.util as util; exit(not util.find_spec("${requirement.replace(/==.*/, '')}"))`;
    if (present.has(key) || (await runProcess([python, '-c', probe]).catch(() => undefined))?.code === 0)
      present.add(key);
    else missing.push(requirement);
  }
  return missing;
}

/** A zip file of each, to put on a script's `sys.path`. `python` installs it, once, and is itself left as it is. */
export async function libraryArchives(
  settings: Settings,
  python: string[],
  requirements: readonly string[],
  observer: Observer,
): Promise<string[]> {
  const archives: string[] = [];
  for (const requirement of requirements) {
    const name = requirement.replace('==', '-');
    const folder = path.join(settings.cacheFolder, 'python-libraries', name);
    const [files, archive] = [path.join(folder, 'files'), path.join(folder, `${name}.zip`)];
    await installOnce(folder, observer, async () => {
      await pipInstall(python, [requirement], ['--target', files, '--no-compile'], observer);
      const { code, output } = await runProcess(
        [...python, '-m', 'zipfile', '-c', archive, ...(await readdir(files))],
        {
          cwd: files,
        },
      );
      if (code !== 0) throw new PlainError('setup', `${archive} could not be written: ${output.at(-1)}`);
      await rm(files, { recursive: true });
    });
    archives.push(archive);
  }
  return archives;
}
