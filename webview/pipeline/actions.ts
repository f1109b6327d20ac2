import { freshId } from '../../core/model/ids';
import { addingStep, movingToLayer, removingStep } from '../../core/pipeline/edit/step-intents';
import { listed } from '../../core/text/spelling';
import { LAYERS, STEP_TYPES, type Layer } from '../../core/pipeline/model/fields';
import type { Step } from '../../core/pipeline/model/pipeline';
import { openStepRequest } from '../../core/protocol/pipeline-editor';
import type { MenuItem } from '../controls/menu';
import { ask } from '../editor/bridge';
import { announce, closeInspector, focusNode, reveal, useEditor } from '../editor/store';
import { focusSurface } from '../editor/surface';
import { showRefusal } from '../run/run-store';
import { edit, usePipeline } from './document';

export type StepType = keyof typeof STEP_TYPES;

export const LAYER_TITLES: Record<Layer, string> = { bronze: 'Bronze', silver: 'Silver', gold: 'Gold' };

export function lookOf({ type }: Step): { title: string; icon: string; help: string } {
  return Object.hasOwn(STEP_TYPES, type)
    ? STEP_TYPES[type as StepType]
    : {
        title: type || 'Step',
        icon: 'question',
        help: 'Jobgraph does not know this type of step. Its values are kept.',
      };
}

const stepsInFile = (): Step[] => usePipeline.getState().document.pipeline.steps;

export function addStep(layer: Layer, type: StepType): void {
  const id = freshId(type, new Set(stepsInFile().map((step) => step.id)));
  if (edit(addingStep(stepsInFile(), { id, layer, type }))) reveal(id, []);
}

export function deleteStep(step: Step): void {
  const { steps } = usePipeline.getState();
  const neighbour = steps[steps.indexOf(step) + 1] ?? steps[steps.indexOf(step) - 1];
  if (!edit(...removingStep(stepsInFile(), step))) return;
  closeInspector();
  focusSurface();
  if (neighbour) focusNode(neighbour.id);
  announce(`Deleted ${step.id}.`);
}

function neighbourOf(step: Step, by: -1 | 1): Step | undefined {
  const lane = usePipeline.getState().steps.filter(({ layer }) => layer === step.layer);
  return lane[lane.indexOf(step) + by];
}

export function moveStep(step: Step, by: -1 | 1): void {
  const other = neighbourOf(step, by);
  if (!other) return;
  const [first, second] = by < 0 ? [other, step] : [step, other];
  if (second.after.includes(first.id)) {
    return announce(`${second.id} is set to run after ${first.id}. Change its After first.`, { visible: true });
  }
  if (!edit({ kind: 'reorder', path: ['steps', step.index], to: other.index })) return;
  focusNode(step.id);
  announce(`${step.id} now runs ${by < 0 ? 'before' : 'after'} ${other.id}.`);
}

export function moveToLayer(step: Step, layer: Layer | undefined): void {
  const { table = '' } = step;
  const readers = usePipeline.getState().tables.flatMap(({ id, reads }) => (reads.includes(table) ? [id] : []));
  if (!layer || !edit(...movingToLayer(stepsInFile(), step, layer))) return;
  focusNode(step.id);
  const moved = `${step.id} is now in ${LAYER_TITLES[layer]}.`;
  if (readers.length === 0) return announce(moved);
  announce(`${moved} It no longer writes ${table}, which is still read by ${listed(readers, 'and')}.`, {
    visible: true,
  });
}

export function openStep({ id }: Step, show: 'file' | 'changes' = 'file'): void {
  ask(openStepRequest, { step: id, show }).catch(showRefusal);
}

export const hasFile = ({ type, values }: Step): boolean => (type === 'job' || type === 'notebook') && !!values[type];

export function stepMenu(step: Step): MenuItem[] {
  const open = { title: step.type === 'job' ? 'Open the Job' : 'Open the Draft', icon: 'go-to-file' };
  const changes: (MenuItem | undefined)[] = [
    neighbourOf(step, -1) && { title: 'Move Up', icon: 'arrow-up', group: 'move', run: () => moveStep(step, -1) },
    neighbourOf(step, 1) && { title: 'Move Down', icon: 'arrow-down', group: 'move', run: () => moveStep(step, 1) },
    ...LAYERS.filter((layer) => layer !== step.layer).map((layer) => ({
      title: `Move to ${LAYER_TITLES[layer]}`,
      group: 'move',
      run: () => moveToLayer(step, layer),
    })),
    { title: 'Delete', icon: 'trash', group: 'delete', run: () => deleteStep(step) },
  ];
  return [
    ...(hasFile(step) ? [{ ...open, run: () => openStep(step) }] : []),
    ...(useEditor.getState().readOnly ? [] : changes.filter((item) => item !== undefined)),
  ];
}
