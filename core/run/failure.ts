import * as z from 'zod';
import { runError } from './events';

const errorLocation = z.object({
  node: z.string(),
  path: z.array(z.union([z.string(), z.number()])).readonly(),
  word: z.object({ start: z.number(), end: z.number() }).optional(),
});

/** An error in the job file that stopped a run before it began. Lines and columns count from 1. */
const blockingProblem = z.object({
  code: z.string(),
  message: z.string(),
  node: z.string().nullish(),
  line: z.number(),
  column: z.number(),
});

export const runFailure = runError.extend({
  /**
   * What to put right: the job's text (`lint`), its data or logic (`job`), `jobgraph.json` (`config`), this machine
   * (`setup`), the cluster (`cluster`), or a secret that is absent or refused (`secret`).
   */
  kind: z.enum(['lint', 'job', 'config', 'setup', 'cluster', 'secret']),
  location: errorLocation.optional(),
  problems: z.array(blockingProblem).optional(),
  /** Spark has the last word on every one of `problems`, so `force` would run the job. */
  canForce: z.boolean().optional(),
  /** The `NAME` of the `${env:NAME}` that has no value, or whose value the cluster refused. */
  secret: z.string().optional(),
});

export type RunFailure = z.infer<typeof runFailure>;

/** How a piece of work ends when it gives nothing. */
export type Unfinished = { status: 'failed'; error: RunFailure } | { status: 'cancelled' };

/** A failure whose message is meant for the user: it names the cause and the next step. */
export class PlainError extends Error {
  readonly failure: RunFailure;

  constructor(kind: RunFailure['kind'], message: string, details: Partial<RunFailure> = {}) {
    super(message);
    this.failure = { ...details, kind, message };
  }
}

export function failureOf(error: unknown): RunFailure {
  if (error instanceof PlainError) return error.failure;
  return { kind: 'setup', message: error instanceof Error ? error.message : String(error) };
}

/** The outcome of work whose request was refused, for a page to show. */
export const refused = (error: Error): Unfinished => ({
  status: 'failed',
  error: { ...failureOf(error), kind: 'job' },
});
