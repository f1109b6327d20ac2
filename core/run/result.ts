/** What is known of a run: its updates, folded by `withUpdate`. */
import * as z from 'zod';
import { runEvent, runStatus, type RunEvent } from './events';
import { runFailure } from './failure';

/** `unknown`: the job ended without saying how. `interrupted`: the process that watched it died. */
const resultStatus = z.enum([...runStatus.options, 'running', 'unknown', 'interrupted']);

export type RunUpdate =
  | RunEvent
  | { type: 'phase'; phase: 'installing' | 'starting' | 'waiting' | 'running' | 'stopping'; message: string }
  /** One line of what Spark, the script or a cluster's command printed. */
  | { type: 'log'; text: string };

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

function eventsOf<Type extends RunEvent['type']>(type: Type) {
  return z.array(runEvent.refine((event): event is EventOf<Type> => event.type === type));
}

export const runResult = z.object({
  status: resultStatus,
  /** Without Spark's start. */
  seconds: z.number(),
  /** Why the run was skipped. */
  reason: z.string().nullable(),
  error: runFailure.nullable(),
  sparkVersion: z.string().nullable(),
  sparkUi: z.string().nullable(),
  nodes: z.record(z.string(), z.enum(['running', 'done', 'skipped'])),
  read: eventsOf('read'),
  ports: eventsOf('port').default([]),
  rules: eventsOf('rule'),
  failingRows: eventsOf('failing-rows'),
  offenders: eventsOf('offenders'),
  warnings: eventsOf('warning'),
  debug: eventsOf('debug'),
  written: eventsOf('written'),
  /** The node whose commit failed where that may have left some of its rows. */
  partlyWritten: z.string().optional(),
  maintained: eventsOf('maintained').optional(),
  batches: eventsOf('batch').default([]),
  /** The latest for each source and destination. */
  marks: eventsOf('mark').default([]),
});

export type RunResult = z.infer<typeof runResult>;
export type ResultStatus = z.infer<typeof resultStatus>;

export const NEW_RESULT: RunResult = {
  status: 'running',
  seconds: 0,
  reason: null,
  error: null,
  sparkVersion: null,
  sparkUi: null,
  nodes: {},
  read: [],
  ports: [],
  rules: [],
  failingRows: [],
  offenders: [],
  warnings: [],
  debug: [],
  written: [],
  batches: [],
  marks: [],
};

export function withUpdate<Result extends RunResult>(result: Result, update: RunUpdate): Result {
  switch (update.type) {
    case 'started':
      return { ...result, sparkVersion: update.sparkVersion, sparkUi: update.sparkUi ?? null };
    case 'restarted':
      return { ...result, ...NEW_RESULT };
    case 'node':
      return { ...result, nodes: { ...result.nodes, [update.node]: update.state } };
    case 'read':
      return { ...result, read: [...result.read, update] };
    case 'port':
      return { ...result, ports: [...result.ports, update] };
    case 'rule':
      return { ...result, rules: [...result.rules, update] };
    case 'failing-rows':
      return { ...result, failingRows: [...result.failingRows, update] };
    case 'offenders':
      return { ...result, offenders: [...result.offenders, update] };
    case 'warning':
      return { ...result, warnings: [...result.warnings, update] };
    case 'debug':
      return { ...result, debug: [...result.debug, update] };
    case 'written':
      return { ...result, written: [...result.written, update] };
    case 'batch':
      return { ...result, batches: [...result.batches, update] };
    case 'mark': {
      const others = result.marks.filter(
        (mark) => mark.node !== update.node || mark.destination !== update.destination,
      );
      return { ...result, marks: [...others, update] };
    }
    case 'maintained':
      return { ...result, maintained: [...(result.maintained ?? []), update] };
    case 'finished': {
      const error = update.error ? { ...update.error, kind: 'job' } : null;
      const { status, seconds, reason, partlyWritten } = update;
      return { ...result, status, seconds, reason: reason ?? null, error, ...(partlyWritten && { partlyWritten }) };
    }
    default:
      return result;
  }
}

export function wentWell(status: ResultStatus): boolean {
  return status === 'succeeded' || status === 'skipped';
}
