/** What our own client asks of the language server to run jobs. Work is cancelled through LSP's cancellation. */
import type { SeenMark } from '../analysis/sources/seen-marks';
import type { ClusterProfile } from '../clusters/config';
import type { ComparisonOutcome, DataOptions, GitRef } from '../diff/comparison';
import type { RunFailure } from '../run/failure';
import type { Load, StateEdit, StateOutcome } from '../run/load-state';
import type { PreviewOutcome } from '../run/preview';
import type { ParamValues, RunRecord } from '../run/record';
import type { RunUpdate } from '../run/result';
import type { DoctorFinding, Outcome, SessionInfo } from '../run/sessions';
import type { SuggestOutcome } from '../suggest/suggest-rules';
import type { TraceOutcome } from '../trace/trace';
import type { JobTestRequests } from './job-tests';
import type { PipelineRequests, PipelineRunRequests } from './pipeline';

/** For other editors: `workspace/executeCommand` with a job's URI, then optionally `{cluster, params, check, force}`. */
export const RUN_COMMAND = 'jobgraph.server.run';

export const UNTRUSTED_MESSAGE =
  'Spark does not start in Restricted Mode. Trust this workspace to run and preview jobs.';

/** The `initializationOptions` that this part of the server reads. */
export interface RunOptions {
  /** While it is false the server starts no process. Editors that have no such notion leave it out. */
  trusted?: boolean;
}

export interface SparkSettings {
  python?: string;
  mavenMirror?: string;
  cacheFolder?: string;
  idleMinutes?: number;
}

/** Comes with every request that may start a process. */
export interface Access {
  /** Names the request in `jobgraph/progress`. */
  task?: number;
  settings?: SparkSettings;
  /** By the NAME of `${env:NAME}`. */
  secrets?: Record<string, string>;
}

export interface JobParams {
  uri: string;
  cluster?: string;
  /** As typed, so that each means what it would on the command line. */
  paramTexts?: Record<string, string>;
  force?: boolean;
}

export interface ClusterSummary {
  name: string;
  type: ClusterProfile['type'];
  /** Its URL or master; empty for a local one. */
  address: string;
  description: string;
  params: ParamValues;
  /** The names in its `${env:…}` placeholders. */
  secretNames: string[];
}

export interface ClusterList {
  /** The path of the `jobgraph.json` that applies, if there is one. */
  file?: string;
  defaultName: string;
  /** None where that file is wrong. */
  all: ClusterSummary[];
  error?: RunFailure;
}

export interface SecretParams {
  names: string[];
  /** The paths of the other files that decide them. */
  files: string[];
}

/** These start processes. Each takes an `Access` besides its params. */
export interface SparkRequests extends JobTestRequests, PipelineRunRequests {
  'jobgraph/run': { params: JobParams & { check?: boolean; fullRefresh?: boolean }; result: RunRecord };
  'jobgraph/preview': {
    params: JobParams & { node: string; limit: number; sample: boolean; whole?: boolean };
    result: PreviewOutcome;
  };
  'jobgraph/state': { params: JobParams & { edit?: StateEdit; step?: string }; result: StateOutcome };
  'jobgraph/trace': { params: JobParams & { where: string; from?: string }; result: TraceOutcome };
  'jobgraph/suggest': { params: JobParams & { node: string }; result: SuggestOutcome };
  'jobgraph/learnColumns': { params: JobParams; result: Outcome };
  /** Secrets are masked unless `unmasked`. Only `data` starts Spark. */
  'jobgraph/diff': {
    params: JobParams & { ref: string; data?: DataOptions; unmasked?: boolean };
    result: ComparisonOutcome;
  };
  'jobgraph/gitRefs': { params: { uri: string }; result: GitRef[] };
  'jobgraph/testCluster': { params: { folder: string; cluster?: string }; result: Outcome };
  'jobgraph/doctor': { params: { folder: string }; result: DoctorFinding[] };
}

/** These are answered in any workspace. Folders and files are paths. */
export interface WorkspaceRequests extends PipelineRequests {
  'jobgraph/clusters': { params: { folder: string }; result: ClusterList };
  'jobgraph/runs': { params: { folders: string[]; limit: number }; result: RunRecord[] };
  'jobgraph/runLog': { params: Pick<RunRecord, 'stateFolder' | 'id'>; result: { path: string; text: string } };
  /** The run that Retry would finish, or a job's last run if it was cut off. It may still be running. */
  'jobgraph/unfinishedRun': { params: { file: string }; result: RunRecord | null };
  'jobgraph/moveRuns': { params: { from: string; to: string }; result: null };
  /** A text that changes with the nodes, included transforms and local files behind a node's rows. */
  'jobgraph/dataFingerprint': { params: { uri: string; node: string }; result: string };
  /** The parameters that fill a secret in a job, in what it includes, or in the jobs of a pipeline's steps. */
  'jobgraph/secretParams': { params: { uri: string }; result: SecretParams };
  /** The incremental loads of a job, or of a pipeline's steps. */
  'jobgraph/loads': { params: { uri: string }; result: Load[] };
  'jobgraph/seenMarks': { params: { file: string }; result: SeenMark[] };
  /** Turns a Sparquet file's text into that of a job for the same folder. */
  'jobgraph/import': { params: { text: string; folder: string }; result: { text: string; notes: string[] } };
  'jobgraph/stopSpark': { params: object; result: null };
}

export interface Progress {
  task: number;
  updates: RunUpdate[];
}

/** To the client: a `Progress`. */
export const PROGRESS = 'jobgraph/progress';

/** To the client: a `SessionsChanged`. */
export const SESSIONS_CHANGED = 'jobgraph/sessionsChanged';

export interface SessionsChanged {
  sessions: SessionInfo[];
}

/** To the server. VS Code starts extensions afresh when trust is taken away. */
export const TRUST_GRANTED = 'jobgraph/trustGranted';
