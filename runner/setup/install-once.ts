import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { takeLock } from '../system/lock';
import { notifyPhase, type Observer } from '../system/observer';

const MARKER = '.installed';

export function isInstalled(folder: string): boolean {
  return existsSync(path.join(folder, MARKER));
}

export async function forgetInstall(folder: string): Promise<void> {
  await rm(path.join(folder, MARKER), { force: true });
}

/** Fills a folder unless that has been done. Other processes wait, and what an interrupted one left is discarded. */
export async function installOnce(folder: string, observer: Observer, fill: () => Promise<void>): Promise<void> {
  if (isInstalled(folder)) return;
  await whileInstalling(folder, observer, async () => {
    if (isInstalled(folder)) return;
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    await mkdir(folder);
    await fill();
    await writeFile(path.join(folder, MARKER), '');
  });
}

export async function whileInstalling(folder: string, observer: Observer, work: () => Promise<void>): Promise<void> {
  const onWait = (): void =>
    notifyPhase(observer, 'waiting', 'Waiting for another window or command that is installing');
  const unlock = await takeLock(folder, { signal: observer.signal, onWait });
  await work().finally(unlock);
}
