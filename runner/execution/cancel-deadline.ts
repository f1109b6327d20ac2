import { onAbort, notifyPhase, type Observer } from '../system/observer';

const GRACE_MS = 15_000;

/** What a script prints when a cancellation finds it in a commit that must not be cut short. */
const HOLDING = 'Finishing the commit in progress before stopping.';

export interface CancelDeadline {
  /** Takes each line that the script prints. */
  notice(line: string): void;
  clear(): void;
}

/** On cancellation, asks a script to stop, and kills one that will not. */
export function cancelDeadline(observer: Observer, ask: () => void, kill: () => void): CancelDeadline {
  let timer: NodeJS.Timeout | undefined;
  const forget = onAbort(observer.signal, () => {
    timer = setTimeout(kill, GRACE_MS);
    ask();
  });
  return {
    notice(line) {
      if (line !== HOLDING) return;
      clearTimeout(timer);
      notifyPhase(observer, 'stopping', HOLDING);
    },
    clear() {
      forget();
      clearTimeout(timer);
    },
  };
}
