import type { JsonObject } from '../../syntax/json';
import type { FieldContext } from '../../diagnostics/framework/subject';
import type { LoadedStep } from './load-step';
import type { PipelineDocument } from './pipeline';

/** What the diagnostics know of the project's clusters. Without it, they say nothing that depends on one. */
export interface KnownClusters {
  defaultName: string;
  all: { name: string; profile: { params?: JsonObject } }[];
}

/** What the diagnostics know of a pipeline. */
export interface PipelineContext extends FieldContext {
  json: PipelineDocument;
  /** In the order in which they run. */
  steps: LoadedStep[];
  /** One step of each cycle. */
  cyclic: LoadedStep[];
  clusters: KnownClusters | undefined;
}
