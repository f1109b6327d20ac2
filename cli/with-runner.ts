import type { Outcome } from '../core/run/sessions';
import { Runner, type RunnerOptions } from '../runner/runner';
import { printable } from './terminal';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm and npx pass on the Ctrl+C that the terminal has already sent us. */
const SAME_KEYSTROKE_MS = 500;

export const EXIT_CANCELLED = 130;

/** Lends a runner for one command. Ctrl+C cancels its work cleanly, and a second Ctrl+C leaves at once. */
export async function withRunner(
  options: RunnerOptions,
  work: (runner: Runner, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const runner = new Runner(options);
  const cancellation = new AbortController();
  let cancelledAt: number | undefined;
  const cancel = (): void => {
    if (cancelledAt === undefined) console.error('Cancelling. Press Ctrl+C again to leave without tidying up.');
    else if (Date.now() - cancelledAt > SAME_KEYSTROKE_MS) process.exit(EXIT_CANCELLED);
    cancelledAt ??= Date.now();
    cancellation.abort();
  };
  for (const name of SIGNALS) process.on(name, cancel);
  try {
    await work(runner, cancellation.signal);
  } finally {
    await runner.dispose();
    for (const name of SIGNALS) process.off(name, cancel);
  }
}

export function reportOutcome(outcome: Outcome): void {
  if (outcome.status === 'succeeded') return console.log(outcome.message);
  if (outcome.status === 'failed') console.error(printable(outcome.error.message));
  process.exitCode = outcome.status === 'failed' ? 1 : EXIT_CANCELLED;
}
