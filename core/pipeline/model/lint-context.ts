import type { WrittenTables } from '../../analysis/columns/model';
import type { Break } from '../../analysis/columns/project-facts';
import type { JsonObject } from '../../syntax/json';
import type { FieldContext } from '../../diagnostics/framework/subject';
import type { LoadedStep } from './load-step';
import type { Pipeline, PipelineDocument, Step } from './pipeline';
import type { StepQuery } from './step-query';

/** What the diagnostics know of the project's clusters. Without it, they say nothing that depends on one. */
export interface KnownClusters {
  defaultName: string;
  all: { name: string; profile: { params?: JsonObject } }[];
}

/** What the project's index tells lint about a pipeline. */
export interface PipelineFacts {
  tablesOf(pipeline: Pipeline, step: Step): WrittenTables;
  /** Of its SQL steps. */
  breaks: readonly Break[];
  /** The columns that the job at this path reads, and that their writers do not give. */
  errorsOfJob(path: string): { node: string; message: string }[];
}

/** What the diagnostics know of a pipeline. */
export interface PipelineContext extends FieldContext {
  json: PipelineDocument;
  /** In the order in which they run. */
  steps: LoadedStep[];
  /** One step of each cycle. */
  cyclic: LoadedStep[];
  queries: ReadonlyMap<LoadedStep, StepQuery>;
  clusters: KnownClusters | undefined;
  project: PipelineFacts | undefined;
}
