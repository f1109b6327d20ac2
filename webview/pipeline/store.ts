import { pipelineEditsFor } from '../../core/pipeline/edit/pipeline-edits';
import { runOrder } from '../../core/pipeline/model/order';
import { parsePipeline, type PipelineDocument, type Step } from '../../core/pipeline/model/pipeline';
import type { StepTables } from '../../core/protocol/pipeline';
import type { ChosenScope, PublishedNotebook } from '../../core/protocol/pipeline-editor';
import type { PreviewOutcome } from '../../core/run/preview';
import { whyBroken } from '../editor/breakage';
import type { Bridge } from '../editor/bridge';
import { selectionAfter } from '../editor/selection';
import { initialEditorState, selectorHook } from '../editor/store';
import { NO_RUN, type RunPanelState } from '../run/run-store';

export interface PipelineState extends RunPanelState {
  /** The last text that could be read. */
  document: PipelineDocument;
  /** In the order in which they run. */
  steps: Step[];
  tables: readonly StepTables[];
  /** Undefined until the host has looked. */
  notebooks: readonly PublishedNotebook[] | undefined;
  /** What the next run covers. Kept outside its panel: a look at the issues must not turn a reprocess into a whole run. */
  scope: ChosenScope;
  /** With a `table` and no `outcome`, it is being read. */
  tablePreview: { serial: number; table?: string; outcome?: PreviewOutcome };
}

export function initialPipelineState(host: Bridge): PipelineState {
  return {
    ...initialEditorState(host),
    run: NO_RUN,
    document: parsePipeline(''),
    steps: [],
    tables: [],
    notebooks: undefined,
    scope: {},
    tablePreview: { serial: 0 },
  };
}

export const usePipeline = selectorHook((state: PipelineState) => state);

export const PIPELINE_LANGUAGE = { editsFor: pipelineEditsFor, read };

function read(last: PipelineState, text: string): Partial<PipelineState> & Pick<PipelineState, 'broken'> {
  const document = text === last.document.text ? last.document : parsePipeline(text);
  const broken = whyBroken(document, 'pipeline', 'steps');
  if (document === last.document || (broken && last.text !== undefined)) return { broken };
  const { steps } = document.pipeline;
  const selection = selectionAfter(last.selection, last.document.pipeline.steps, steps);
  return { broken, document, steps: runOrder(steps).order, selection };
}

export function selectedStep({ selection, steps }: PipelineState): Step | undefined {
  return steps.find(({ id }) => id === selection.nodes[0]);
}
