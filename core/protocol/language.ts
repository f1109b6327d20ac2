/** What our own client asks of the language server beyond LSP. The canvas gets all that it knows of a job this way. */
import type { JsonPath, Json } from '../syntax/json';
import type { Place, Problem } from '../diagnostics/framework/problem';
import type { Word } from '../syntax/json-document';

/** The `initializationOptions` that this part of the server reads. */
export interface LanguageOptions {
  /** Set by our extension, whose `jobgraph.*` commands the server may then put in links, lenses and fixes. */
  ownClient?: boolean;
}

export interface ShownColumn {
  name: string;
  /** Empty where it is not known. */
  type: string;
  /** The id of the node that made it. */
  origin?: string;
}

export interface ShownColumns {
  columns: ShownColumn[];
  /** False where there may be more columns than these. */
  complete: boolean;
}

export interface JobAnalysis {
  /** The version of the document that was linted; -1 for a file that is not open. */
  version: number;
  /** With the last run's error, if any, under the code `run-failed`. */
  problems: Problem[];
  /** The distinct lists of columns. Most nodes share theirs with a neighbour. */
  columnLists: ShownColumns[];
  /** For each node's id, the index in `columnLists` of the columns that leave it, or that it writes. */
  columnsAt: Record<string, number>;
}

/** A text that a language model wrote, to be linted in the place of a job. */
export interface Draft {
  text: string;
  /** The user's own text of that job; empty for a new one. */
  own: string;
  /** The data files that the user's request names. */
  named: string[];
}

export type DraftLint = Omit<JobAnalysis, 'version'>;

/** One value of a job, perhaps as the user is still typing it. */
export interface FieldDraft extends Place {
  uri: string;
  /** Stands in for the document's value at `path`, which need not exist yet. */
  value?: Json;
}

export interface FieldCompletion extends Word {
  label: string;
  kind:
    'column' | 'function' | 'keyword' | 'type' | 'param' | 'variable' | 'env' | 'value' | 'node' | 'file' | 'folder';
  /** Replaces the characters from `start` to `end` of the field's text. */
  text: string;
  /** Where in `text` the caret goes; at its end if absent. */
  caret?: number;
  /** What the typed characters from `start` on are matched against, where that is not `label`. */
  filterText?: string;
  /** A type or a signature. */
  detail?: string;
  help?: string;
}

export interface CompiledJob {
  version: number;
  /** Absent where problems block compiling. Those that Run Anyway overrides do not. */
  text?: string;
  blockedBy: Problem[];
  /** What Sparquet would ignore or refuse in the JSON. */
  notes: string[];
}

export interface LanguageRequests {
  /** Answers for the document's current version. */
  'jobgraph/analysis': { params: { uri: string }; result: JobAnalysis };
  /** The problems at or below a field. Those of a draft have a `word` but no useful `span`. */
  'jobgraph/fieldProblems': { params: FieldDraft; result: Problem[] };
  /** The best first. With `inKey`, `text` is the key of an entry of the map at `path`; else the value at `path`. */
  'jobgraph/fieldCompletions': {
    params: { uri: string; node?: string; path: JsonPath; text: string; caret: number; inKey?: boolean };
    result: FieldCompletion[];
  };
  /** The ids of the nodes that a column comes from and goes on to. `index` is its place in the node's list. */
  'jobgraph/lineage': { params: { uri: string; node: string; index: number }; result: string[] };
  /** Turns a diagnostic off in the file's `jobgraph.json`. */
  'jobgraph/ignoreInProject': { params: { uri: string; code: string }; result: void };
  /** The job need not exist. */
  'jobgraph/lintDraft': { params: Draft & { uri: string }; result: DraftLint };
  'jobgraph/compiled': { params: { uri: string; to: CompileTarget }; result: CompiledJob };
}

export interface LanguageNotifications {
  /** A document's analysis is new: its text, a file that it reads, a learned schema or its run's error changed. */
  'jobgraph/analysisChanged': { uri: string; version: number };
}

export type LanguageMethod = keyof LanguageRequests;
export type ParamsOf<Method extends LanguageMethod> = LanguageRequests[Method]['params'];
export type ResultOf<Method extends LanguageMethod> = LanguageRequests[Method]['result'];

export type CompileTarget = 'json' | 'sparquet' | 'pyspark';
