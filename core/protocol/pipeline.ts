/** What our own client asks of the language server about pipelines. */
import type { Period } from '../pipeline/model/pipeline';
import type { PreviewOutcome } from '../run/preview';
import type { RunRecord } from '../run/record';
import type { JobParams } from './run';

/** With none of these, the whole pipeline runs. */
export interface PipelineScope {
  layer?: string;
  period?: Period;
  retry?: boolean;
  fullRefresh?: boolean;
}

export interface PipelineRunRequests {
  'jobgraph/runPipeline': { params: JobParams & PipelineScope & { restated?: string[] }; result: RunRecord };
  'jobgraph/previewTable': { params: JobParams & { table: string; limit: number }; result: PreviewOutcome };
}

/** The warehouse tables that a step is known to touch. */
export interface StepTables {
  id: string;
  reads: string[];
  writes: string[];
  /** Whether it has incremental sources. */
  hasState: boolean;
  /** As in the record of a step's run. */
  definition: string;
}

export interface PipelineRequests {
  'jobgraph/stepTables': { params: { uri: string }; result: StepTables[] };
  /** `isNew` is false where the latest version says the same. */
  'jobgraph/publishNotebook': {
    params: { file: string };
    result: { version: number; file: string; isNew: boolean };
  };
}

/** To the client: a `PipelineProgress`, whenever a step starts, ends or is charged. */
export const PIPELINE_PROGRESS = 'jobgraph/pipelineProgress';

export interface PipelineProgress {
  uri: string;
  record: RunRecord;
}
