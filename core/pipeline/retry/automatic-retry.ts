/** A step's `retries`. Each is a retry like one that is asked for, and is refused where that would be. */
import type { RunResult } from '../../run/result';
import { DEFAULT_RETRY_DELAY } from '../model/fields';
import type { Step } from '../model/pipeline';

/** The doubling stops here, unless the first pause is longer. */
export const LONGEST_PAUSE_SECONDS = 600;

export const retriesOf = ({ values }: Step): number => Number(values.retries ?? 0);

export const retryDelayOf = ({ values }: Step): number => Number(values.retry_delay ?? DEFAULT_RETRY_DELAY);

/** The seconds to wait before another attempt. Undefined where none is left, or none could help. */
export function pauseAfter(step: Step, attempts: number, { status, error }: RunResult): number | undefined {
  // A job whose outcome is unknown may still be running.
  const mayPass = status === 'failed' && !['lint', 'config', 'secret'].includes(error?.kind ?? '');
  if (!mayPass || attempts > retriesOf(step)) return undefined;
  const first = retryDelayOf(step);
  return Math.min(first * 2 ** (attempts - 1), Math.max(first, LONGEST_PAUSE_SECONDS));
}
