import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** By relative path. Text and bytes are written as they are, and anything else as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

/** A new folder with these files, removed when the tests end. */
export function scratchFolder(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(path.join(scratchRoot(), 'case-')));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(
      file,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  }
}

let root: string | undefined;

function scratchRoot(): string {
  if (root) return root;
  root = mkdtempSync(path.join(tmpdir(), 'jobgraph-test-'));
  if (process.env.KEEP_SCRATCH) return root;
  // Vitest kills its workers, so no exit handler would run. This child sees its input close instead.
  const remove = 'fs.rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 9 })';
  const janitor = spawn(process.execPath, ['-e', `process.stdin.resume().on('end', () => ${remove})`, root], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  janitor.unref();
  return root;
}
