import { create } from 'zustand';
import type { Intent } from '../../core/model/intent';
import { applyTextEdits } from '../../core/edit/pieces';
import { pipelineEditsFor } from '../../core/pipeline/edit/pipeline-edits';
import { runOrder } from '../../core/pipeline/model/order';
import { parsePipeline, type PipelineDocument, type Step } from '../../core/pipeline/model/pipeline';
import { fileStem } from '../../core/protocol/canvas';
import type { StepTables } from '../../core/protocol/pipeline';
import type { PublishedNotebook } from '../../core/protocol/pipeline-editor';
import { whyBroken, type Breakage } from '../editor/breakage';
import { DocumentSync } from '../editor/document-sync';
import { select, useEditor } from '../editor/store';

interface PipelineState {
  /** The last text that could be read. */
  document: PipelineDocument;
  /** In the order in which they run. */
  steps: Step[];
  broken: Breakage | undefined;
  tables: readonly StepTables[];
  /** Undefined until the host has looked. */
  notebooks: readonly PublishedNotebook[] | undefined;
}

export const usePipeline = create<PipelineState>(() => ({
  document: parsePipeline(''),
  steps: [],
  broken: undefined,
  tables: [],
  notebooks: undefined,
}));

export const pipelineSync = new DocumentSync<Intent>({
  apply(text, intents) {
    const result = pipelineEditsFor(text, intents, fileStem(useEditor.getState().uri));
    if (!result.ok) throw new Error(result.reason);
    return applyTextEdits(text, result.edits);
  },

  read(text) {
    const last = usePipeline.getState().document;
    const parsed = text === last.text ? last : parsePipeline(text);
    const broken = whyBroken(parsed, 'pipeline', 'steps');
    if (parsed !== last && (!broken || useEditor.getState().text === undefined)) {
      usePipeline.setState({ document: parsed, steps: runOrder(parsed.pipeline.steps).order });
      followSelection(last.pipeline.steps, parsed.pipeline.steps);
    }
    usePipeline.setState({ broken });
    return { editable: !broken };
  },
});

export const edit = (...intents: Intent[]): boolean => pipelineSync.edit(intents);

export const typeInto = (box: string, text: string, ...intents: Intent[]): boolean =>
  pipelineSync.type(intents, box, text);

/** A step that is renamed, here, by an undo or in the text, stays selected. */
function followSelection(before: readonly Step[], now: readonly Step[]): void {
  const [id] = useEditor.getState().selection;
  if (id === undefined || now.some((step) => step.id === id)) return;
  const successor = before.length === now.length ? now[before.findIndex((step) => step.id === id)] : undefined;
  select(successor ? [successor.id] : []);
}

export function selectedStep(): Step | undefined {
  const [id] = useEditor.getState().selection;
  return usePipeline.getState().steps.find((step) => step.id === id);
}
