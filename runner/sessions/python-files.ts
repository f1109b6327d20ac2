import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import files from 'folder-text:runner/python';

export const PYTHON_PACKAGE = 'jobgraph_host';

/** Makes `python -m jobgraph_host.NAME` work in a folder. */
export async function writePythonFiles(folder: string): Promise<void> {
  await mkdir(path.join(folder, PYTHON_PACKAGE));
  await Promise.all(
    Object.entries(files).map(([name, text]) => writeFile(path.join(folder, PYTHON_PACKAGE, name), text)),
  );
}
