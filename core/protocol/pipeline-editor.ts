/** The messages of the pipeline editor, beside those that it shares with the job canvas and its Run panel. */
import * as z from 'zod';
import { MAX_PREVIEW_ROWS, type PreviewOutcome } from '../run/preview';
import { canvasNotice, canvasRequest, noParams } from './canvas';
import type { StepTables } from './pipeline';

export const PIPELINE_EDITOR = 'jobgraph.pipelineEditor';

export interface PublishedNotebook {
  /** The draft, from the pipeline's folder. */
  path: string;
  /** The latest first. */
  versions: number[];
}

export const stepTablesRequest = canvasRequest<StepTables[]>()('jobgraph/stepTables', noParams);

export const notebooksNotice = canvasNotice<{ notebooks: PublishedNotebook[] }>('pipeline/notebooks');

/** What the Run panel is set to run. The extension host keeps it, so that Run Pipeline runs the same. */
const chosenScope = z.object({
  layer: z.string().optional(),
  period: z.object({ from: z.string(), to: z.string() }).optional(),
});

export type ChosenScope = z.infer<typeof chosenScope>;

export const chooseScopeRequest = canvasRequest()('pipeline/chooseScope', chosenScope);
export const scopeNotice = canvasNotice<ChosenScope>('pipeline/scope');

export const runPipelineRequest = canvasRequest()(
  'pipeline/run',
  chosenScope.extend({ retry: z.boolean().optional() }),
);

export const previewTableRequest = canvasRequest<PreviewOutcome>()(
  'pipeline/previewTable',
  z.object({ table: z.string(), limit: z.int().min(1).max(MAX_PREVIEW_ROWS) }),
);

/** Acts on the file that a step names. The page names the step, so it can open no other file. */
export const openStepRequest = canvasRequest()(
  'pipeline/openStep',
  z.object({ step: z.string(), show: z.enum(['file', 'changes']) }),
);

/** Asks for a name and makes an empty job beside the pipeline. The answer is its path, or null. */
export const newJobRequest = canvasRequest<string | null>()('pipeline/newJob', z.object({ name: z.string() }));

/** Asks which notebook, and publishes it. */
export const publishRequest = canvasRequest()('pipeline/publish', noParams);
