/** A run as the history keeps it. The records of release 0.1 lack the optional fields. */
import * as z from 'zod';
import { runResult } from './result';

/** The folder in a project that holds its history. */
export const STATE_FOLDER = '.jobgraph';
/** The folder in that which holds the marks that were last seen. */
export const MARKS_FOLDER = 'marks';

const paramValues = z.record(z.string(), z.json());

const timedResult = runResult.extend({
  /** The seconds that it took by the clock, with its cluster's start. */
  elapsed: z.number().optional(),
});

/** A part of a run that has several, such as a pipeline's step. */
const stepRecord = timedResult.extend({
  id: z.string(),
  cluster: z.string(),
  cost: z.number().nullable(),
  layer: z.string().optional(),
  /** The step of the file, where this is one set of its `for_each`. */
  instanceOf: z.string().optional(),
  /** Its job's file or its table, by which it is known under another id. */
  subject: z.string().optional(),
  /** Marks its Delta commits in every attempt, whatever its id. */
  commitTag: z.string().optional(),
  /** Stands for the step as it was written, with its job or notebook. */
  definition: z.string().optional(),
  /** Stands for all that decided its rows but its inputs: its logic, its parameters and the warehouse. */
  fingerprint: z.string().optional(),
  /** The values of the parameters that it used. */
  params: paramValues.optional(),
  /** Nobody saw how its attempt ended, so it may have written more than `written` says. */
  inDoubt: z.boolean().optional(),
  /** How often it was tried in a row, where its `retries` came into play. */
  attempts: z.number().optional(),
});

/** One place that a step writes. */
const stepOutput = z.object({
  /** The writing node of a job; empty for other steps. */
  node: z.string(),
  /** A warehouse table's name, or what stands for any other place. */
  place: z.string(),
  fingerprint: z.string(),
  /** Stands for the part of the place that it makes anew, whatever was there. Null where it builds on what was. */
  replaces: z.string().nullable(),
  /** A notebook's retry first undoes its commits. */
  undoable: z.boolean(),
  /** An incremental load's state keeps it from being given any row twice. */
  guarded: z.boolean().optional(),
});

/** An output that an attempt wrote, or may have written. */
const journalEntry = stepOutput.extend({
  step: z.string(),
  layer: z.string(),
  commitTag: z.string(),
  certain: z.boolean(),
  /** A retry has found that the pipeline no longer gives these rows. */
  outdated: z.boolean(),
});

/** A message for a pipeline's webhook. */
const alertRecord = z.object({
  kinds: z.array(z.enum(['failed', 'late', 'volume'])),
  text: z.string(),
  /** Why it was not delivered. */
  fault: z.string().nullable(),
});

export const runRecord = timedResult.extend({
  /** Ids sort by starting time. */
  id: z.string(),
  /** A `check` analyses everything and writes nothing. */
  kind: z.enum(['run', 'check', 'pipeline']),
  /** The absolute path of the job or pipeline. */
  file: z.string(),
  /** The `.jobgraph` that holds this record and its log. */
  stateFolder: z.string(),
  name: z.string(),
  cluster: z.string(),
  /** The values that it was given. */
  params: paramValues,
  /** The values of the parameters that it was not given. */
  defaults: paramValues.optional(),
  /** The params that were typed as text, so that a retry reads them as the run did. */
  typedParams: z.array(z.string()).optional(),
  /** Of a job's nodes, by id, as it ran. */
  fingerprints: z.array(z.tuple([z.string(), z.string()])).optional(),
  startedAt: z.iso.datetime(),
  /** When its latest retry began. */
  retriedAt: z.iso.datetime().optional(),
  endedAt: z.iso.datetime().nullable(),
  /** The lifetime of a cluster that was started for this run, times its `price_per_hour`. */
  cost: z.number().nullable(),
  /** What needs attention whatever the status: the cluster's `stop` command failed. */
  warning: z.string().nullable(),
  /** It rebuilds its destinations from the start. */
  fullRefresh: z.boolean().optional(),
  /** The layers that a pipeline's run covers. */
  layers: z.array(z.string()).optional(),
  steps: z.array(stepRecord),
  /** What all the attempts of a pipeline's run wrote, the oldest first. */
  journal: z.array(journalEntry).optional(),
  alerts: z.array(alertRecord).optional(),
});

export type RunRecord = z.infer<typeof runRecord>;
export type StepRecord = z.infer<typeof stepRecord>;
export type StepOutput = z.infer<typeof stepOutput>;
export type JournalEntry = z.infer<typeof journalEntry>;
export type AlertRecord = z.infer<typeof alertRecord>;
export type AlertKind = AlertRecord['kinds'][number];
export type ParamValues = RunRecord['params'];
