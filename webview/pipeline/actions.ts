import { freshId } from '../../core/model/ids';
import { addingStep, movingToLayer, removingStep } from '../../core/pipeline/edit/step-intents';
import { LAYERS, STEP_TYPES, type Layer } from '../../core/pipeline/model/fields';
import type { Step } from '../../core/pipeline/model/pipeline';
import { openStepRequest } from '../../core/protocol/pipeline-editor';
import { listed } from '../../core/text/spelling';
import type { MenuItem } from '../controls/menu';
import { announce, closeInspector, focusNode, reveal, showRefusal, type Store } from '../editor/store';
import { focusSurface } from '../editor/surface';
import type { PipelineState } from './store';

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

const stepsInFile = (store: Store<PipelineState>): Step[] => store.state.document.pipeline.steps;

export function addStep(store: Store<PipelineState>, layer: Layer, type: StepType): void {
  const id = freshId(type, new Set(stepsInFile(store).map((step) => step.id)));
  if (store.edit(addingStep(stepsInFile(store), { id, layer, type }))) reveal(store, id, []);
}

export function deleteStep(store: Store<PipelineState>, step: Step): void {
  const { steps } = store.state;
  const neighbour = steps[steps.indexOf(step) + 1] ?? steps[steps.indexOf(step) - 1];
  if (!store.edit(...removingStep(stepsInFile(store), step))) return;
  closeInspector(store);
  focusSurface(store);
  if (neighbour) focusNode(store, neighbour.id);
  announce(store, `Deleted ${step.id}.`);
}

function neighbourOf(store: Store<PipelineState>, step: Step, by: -1 | 1): Step | undefined {
  const lane = store.state.steps.filter(({ layer }) => layer === step.layer);
  return lane[lane.indexOf(step) + by];
}

export function moveStep(store: Store<PipelineState>, step: Step, by: -1 | 1): void {
  const other = neighbourOf(store, step, by);
  if (!other) return;
  const [first, second] = by < 0 ? [other, step] : [step, other];
  if (second.after.includes(first.id)) {
    return announce(store, `${second.id} is set to run after ${first.id}. Change its After first.`, { visible: true });
  }
  if (!store.edit({ kind: 'reorder', path: ['steps', step.index], to: other.index })) return;
  focusNode(store, step.id);
  announce(store, `${step.id} now runs ${by < 0 ? 'before' : 'after'} ${other.id}.`);
}

export function moveToLayer(store: Store<PipelineState>, step: Step, layer: Layer | undefined): void {
  const { table = '' } = step;
  const readers = store.state.tables.flatMap(({ id, reads }) => (reads.includes(table) ? [id] : []));
  if (!layer || !store.edit(...movingToLayer(stepsInFile(store), step, layer))) return;
  focusNode(store, step.id);
  const moved = `${step.id} is now in ${LAYER_TITLES[layer]}.`;
  if (readers.length === 0) return announce(store, moved);
  announce(store, `${moved} It no longer writes ${table}, which is still read by ${listed(readers, 'and')}.`, {
    visible: true,
  });
}

export function openStep(store: Store<PipelineState>, { id }: Step, show: 'file' | 'changes' = 'file'): void {
  store.host.ask(openStepRequest, { step: id, show }).catch((error) => showRefusal(store, error));
}

export const hasFile = ({ type, values }: Step): boolean => (type === 'job' || type === 'notebook') && !!values[type];

export function stepMenu(store: Store<PipelineState>, step: Step): MenuItem[] {
  const open = { title: step.type === 'job' ? 'Open the Job' : 'Open the Draft', icon: 'go-to-file' };
  const changes: (MenuItem | undefined)[] = [
    neighbourOf(store, step, -1) && {
      title: 'Move Up',
      icon: 'arrow-up',
      group: 'move',
      run: () => moveStep(store, step, -1),
    },
    neighbourOf(store, step, 1) && {
      title: 'Move Down',
      icon: 'arrow-down',
      group: 'move',
      run: () => moveStep(store, step, 1),
    },
    ...LAYERS.filter((layer) => layer !== step.layer).map((layer) => ({
      title: `Move to ${LAYER_TITLES[layer]}`,
      group: 'move',
      run: () => moveToLayer(store, step, layer),
    })),
    { title: 'Delete', icon: 'trash', group: 'delete', run: () => deleteStep(store, step) },
  ];
  return [
    ...(hasFile(step) ? [{ ...open, run: () => openStep(store, step) }] : []),
    ...(store.state.readOnly ? [] : changes.filter((item) => item !== undefined)),
  ];
}
