import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { tellPhase, type Watch } from '../watch';

const MARKER = '.installed';
const ABANDONED_AFTER_MS = 10_000;

/** A short name for a folder whose contents depend on `contents`. */
export function fingerprint(contents: unknown): string {
  return createHash('sha256').update(JSON.stringify(contents)).digest('hex').slice(0, 10);
}

export function isInstalled(folder: string): boolean {
  return existsSync(path.join(folder, MARKER));
}

export async function forgetInstall(folder: string): Promise<void> {
  await rm(path.join(folder, MARKER), { force: true });
}

/** Fills a folder unless that has been done. Other processes wait, and what an interrupted one left is discarded. */
export async function installOnce(folder: string, watch: Watch, fill: () => Promise<void>): Promise<void> {
  if (isInstalled(folder)) return;
  await whileLocked(folder, watch, async () => {
    if (isInstalled(folder)) return;
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    await mkdir(folder);
    await fill();
    await writeFile(path.join(folder, MARKER), '');
  });
}

export async function whileLocked<T>(folder: string, watch: Watch, work: () => Promise<T>): Promise<T> {
  await mkdir(path.dirname(folder), { recursive: true });
  // A machine that sleeps lets the lock go stale. That is no reason to crash, which is the library's default.
  const options = { realpath: false, stale: ABANDONED_AFTER_MS, update: 1_000, onCompromised: () => undefined };
  for (let attempt = 0; ; attempt++) {
    const release = await lock(folder, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw error;
    });
    if (release) return work().finally(() => release().catch(() => undefined));
    if (attempt === 0) tellPhase(watch, 'waiting', 'Waiting for another window or command that is installing');
    await sleep(250, undefined, { signal: watch.signal });
  }
}
