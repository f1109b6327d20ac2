import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { RUNTIME_PACKAGE, runtimeFiles } from '../../core/codegen/runtime';

/** Makes the runtime importable by Python that starts in `folder`. */
export async function writeRuntime(folder: string, options?: { withHost: boolean }): Promise<void> {
  const writing = Object.entries(runtimeFiles(options)).map(async ([name, text]) => {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), text);
  });
  await Promise.all(writing);
}

/** Run by its path, since to import the package takes PySpark, which the supervising Python may lack. */
export const supervisorIn = (folder: string): string => path.join(folder, RUNTIME_PACKAGE, 'host', 'supervisor.py');
