import path from 'node:path';
import { PlainError } from '../../core/run/failure';
import { makeStateFolder, stateFolderOf, stateKeyOf } from '../history/state-folder';
import { takeLock } from '../system/lock';

const STALE_MS = 5_000;

/**
 * Does the work unless another process is doing it for the same file. The lock of one that was killed goes stale, so
 * this waits that long before it gives up with `refusal`.
 */
export async function withPipelineLock<T>(file: string, refusal: string, work: () => Promise<T>): Promise<T> {
  const name = path.join(await makeStateFolder(stateFolderOf(path.dirname(file)), 'locks'), stateKeyOf(file));
  const signal = AbortSignal.timeout(STALE_MS + 1_500);
  const unlock = await takeLock(name, { staleMs: STALE_MS, signal }).catch((error: unknown) => {
    throw signal.aborted ? new PlainError('job', refusal) : error;
  });
  return work().finally(unlock);
}
