import { outdatedNotice } from '../../core/protocol/views';
import type { Bridge } from './bridge';

/** Loads now, and whenever the host says so: one load at a time, so that the last to end is the latest. */
export function keepLoaded(host: Bridge, load: () => Promise<void>): () => void {
  let [isLoading, isWanted] = [false, false];
  const reload = async (): Promise<void> => {
    isWanted = true;
    if (isLoading) return;
    for (isLoading = true; isWanted; await load()) isWanted = false;
    isLoading = false;
  };
  host.listen(outdatedNotice, () => void reload());
  void reload();
  return () => void reload();
}
