import { asList, asObject, type JsonPath } from '../../syntax/json';
import { parsePipeline, PIPELINE_VERSION } from '../model/pipeline';
import type { Intent } from '../../model/intent';
import { JsonDraft } from '../../edit/json-draft';
import type { TextEdit } from '../../edit/pieces';
import { orRefusal, Refusal, type OrRefusal } from '../../edit/refusal';
import { applyValueIntent } from '../../edit/value-edits';

export const blankPipeline = (name: string) => ({ version: PIPELINE_VERSION, name, warehouse: 'lake', steps: [] });

/** As `editsFor`, for a pipeline. An intent's `node` is a step's id. */
export function pipelineEditsFor(
  text: string,
  intents: readonly Intent[],
  name = 'pipeline',
): OrRefusal<{ edits: TextEdit[] }> {
  return orRefusal(() => {
    const parsed = parsePipeline(text);
    if (parsed.tooNew) throw new Refusal('A newer Jobgraph wrote this file. Update the extension to edit it.');
    const draft = new JsonDraft(parsed, blankPipeline(name));
    for (const intent of intents) {
      if (!('path' in intent)) throw new Refusal('A pipeline has no nodes to link.');
      applyValueIntent(draft, intent.node === undefined ? [] : pathOfStep(draft, intent.node), intent);
    }
    return { edits: intents.length > 0 ? draft.edits() : [] };
  });
}

function pathOfStep(draft: JsonDraft, id: string): JsonPath {
  const index = asList(draft.get(['steps'])).findIndex((step) => (asObject(step).id ?? '') === id);
  if (index < 0) throw new Refusal(`There is no step "${id}" any more.`);
  return ['steps', index];
}
