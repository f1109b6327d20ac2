/** A run as the history keeps it. */
import { z } from 'zod';
import { runResult } from './result';

/** A part of a run that has several, such as a pipeline's step. */
const stepRecord = runResult.extend({ id: z.string(), cluster: z.string(), cost: z.number().nullable() });

export const runRecord = runResult.extend({
  /** Ids sort by starting time. */
  id: z.string(),
  /** A `check` analyses everything and writes nothing. */
  kind: z.enum(['run', 'check', 'pipeline']),
  /** The absolute path of the job or pipeline. */
  file: z.string(),
  name: z.string(),
  cluster: z.string(),
  params: z.record(z.string(), z.json()),
  /** The params that were typed as text, so that a retry reads them as the run did. */
  typedParams: z.array(z.string()).optional(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
  /** The lifetime of a cluster that was started for this run, times its `price_per_hour`. */
  cost: z.number().nullable(),
  /** What needs attention whatever the status: the cluster's `stop` command failed. */
  warning: z.string().nullable(),
  steps: z.array(stepRecord),
});

export type RunRecord = z.infer<typeof runRecord>;
export type StepRecord = z.infer<typeof stepRecord>;
export type ParamValues = RunRecord['params'];
