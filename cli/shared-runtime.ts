/** The copy of the runtime that the compiled scripts of one folder share. */
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { RUNTIME_PACKAGE, RUNTIME_VERSION } from '../core/codegen/runtime';
import { requiredVersionOf } from '../core/codegen/script-text';
import { PlainError } from '../core/run/failure';
import { writeRuntime } from '../runner/system/runtime-folder';

export async function replaceRuntime(folder: string): Promise<void> {
  const own = path.join(folder, RUNTIME_PACKAGE);
  if (existsSync(own) && !existsSync(path.join(own, 'version.py'))) {
    throw new PlainError(
      'config',
      `${own} is not a copy of the runtime. Move it away, or compile into another folder.`,
    );
  }
  await rm(own, { recursive: true, force: true });
  await writeRuntime(folder);
}

/** The scripts in the folder that this version of the runtime would refuse. */
export async function unfitScripts(folder: string): Promise<string[]> {
  const [ownMajor, ownMinor = 0] = RUNTIME_VERSION.split('.').map(Number);
  const unfit = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (!entry.isFile() || !entry.name.endsWith('.py')) continue;
    const needed = requiredVersionOf(await readFile(path.join(folder, entry.name), 'utf8'));
    const [major, minor = 0] = (needed ?? RUNTIME_VERSION).split('.').map(Number);
    if (major !== ownMajor || minor > ownMinor) unfit.push(entry.name);
  }
  return unfit;
}
