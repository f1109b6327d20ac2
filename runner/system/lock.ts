import fs from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';

export type Unlock = () => Promise<void>;

interface LockOptions {
  /** The lock of a process that was killed is taken over once it has lain untouched for this long. */
  staleMs?: number;
  /** Gives up waiting. */
  signal?: AbortSignal;
  onWait?: () => void;
  /** Leaves the lock in place if this process exits, for one that finishes its work. */
  keptAtExit?: boolean;
}

/** The folder whose existence and time stamp are the lock on a name. */
export const lockFolderOf = (name: string): string => `${name}.lock`;

/** Waits until no other holder, in this process or another, has the lock on a path. The path need not exist. */
export async function takeLock(
  name: string,
  { staleMs = 10_000, signal, onWait, keptAtExit }: LockOptions,
): Promise<Unlock> {
  await mkdir(path.dirname(name), { recursive: true });
  const options = {
    lockfilePath: lockFolderOf(name),
    realpath: false,
    stale: staleMs,
    update: 1_000,
    // Only the library's exit hook removes the folder in this way.
    fs: keptAtExit ? { ...fs, rmdirSync: () => undefined } : fs,
    // A machine that sleeps lets the lock go stale. That is no reason to crash, which is the library's default.
    onCompromised: () => undefined,
  };
  for (let attempt = 0; ; attempt++) {
    const release = await lock(name, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw error;
    });
    if (release) return () => release().catch(() => undefined);
    if (attempt === 0) onWait?.();
    await sleep(250, undefined, { signal });
  }
}
