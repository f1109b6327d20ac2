import path from 'node:path';
import { lock } from 'proper-lockfile';
import { PlainError } from '../../core/run/failure';
import { makeStateFolder, stateFolderOf } from '../history/state-folder';
import { fingerprint } from '../setup/install-once';

const ABANDONED_AFTER_MS = 5_000;

/**
 * Does the work unless another process is doing it for the same file. The lock of one that was killed goes stale, so
 * this waits that long before it gives up with `refusal`.
 */
export async function exclusively<T>(file: string, refusal: string, work: () => Promise<T>): Promise<T> {
  const stateFolder = stateFolderOf(path.dirname(file));
  const name = path.join(await makeStateFolder(stateFolder, 'locks'), fingerprint(path.relative(stateFolder, file)));
  const retries = { retries: ABANDONED_AFTER_MS / 500 + 3, factor: 1, minTimeout: 500 };
  const options = {
    realpath: false,
    stale: ABANDONED_AFTER_MS,
    update: 1_000,
    retries,
    onCompromised: () => undefined,
  };
  const release = await lock(name, options).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ELOCKED' ? new PlainError('job', refusal) : error;
  });
  return work().finally(() => release().catch(() => undefined));
}
