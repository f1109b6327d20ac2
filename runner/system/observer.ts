import type { RunUpdate } from '../../core/run/result';

/** How a caller follows and cancels a piece of work. */
export interface Observer {
  signal?: AbortSignal;
  onUpdate?: (update: RunUpdate) => void;
}

export function notifyPhase(
  observer: Observer,
  phase: Extract<RunUpdate, { type: 'phase' }>['phase'],
  message: string,
): void {
  observer.onUpdate?.({ type: 'phase', phase, message });
}

export function notifyLog(observer: Observer, text: string): void {
  observer.onUpdate?.({ type: 'log', text });
}

/** Calls `listener` on cancellation, even one that is past. The function returned stops listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  signal?.addEventListener('abort', listener, { once: true });
  return () => signal?.removeEventListener('abort', listener);
}

export function eitherSignal(first: AbortSignal, second: AbortSignal | undefined): AbortSignal {
  return second ? AbortSignal.any([first, second]) : first;
}

/** Stops waiting on cancellation. The work itself goes on. */
export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  let forget = (): void => undefined;
  const aborted = new Promise<never>((_, reject) => (forget = onAbort(signal, () => reject(signal?.reason))));
  return Promise.race([work, aborted]).finally(forget);
}
