import type { RunResult } from '../../core/run/result';

/** Why a runner aborts its work when its window or its process ends. */
export const SHUTDOWN = new DOMException('The runner is shutting down.', 'AbortError');

export const isShutdown = (signal: AbortSignal | undefined): boolean => signal?.reason === SHUTDOWN;

/** Only a user cancels a run. One that ended with its runner was interrupted. */
export function attributeStop<Result extends Partial<RunResult>>(result: Result, signal?: AbortSignal): Result {
  return result.status === 'cancelled' && isShutdown(signal) ? { ...result, status: 'interrupted' } : result;
}
