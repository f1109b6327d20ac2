/** The changes that the pipeline editor makes to its steps, as changes to values. */
import { asList, type JsonObject } from '../../syntax/json';
import { LAYERS, type Layer } from '../model/fields';
import { layerRank } from '../model/order';
import type { Step } from '../model/pipeline';
import type { ValueIntent } from '../../model/intent';

/** The place in the file that keeps the layers together, and is the last of its own. */
function endOf(layer: Layer, steps: readonly Step[]): number {
  return (steps.findLast((step) => layerRank(step) <= LAYERS.indexOf(layer))?.index ?? -1) + 1;
}

export function addingStep(steps: readonly Step[], values: JsonObject & { layer: Layer }): ValueIntent {
  return { kind: 'insert', path: ['steps', endOf(values.layer, steps)], value: values };
}

export function removingStep(steps: readonly Step[], step: Step): ValueIntent[] {
  const mentions = mentionsOf(steps, step).toReversed();
  return [
    ...mentions.map(({ owner, place }): ValueIntent => {
      const isAlone = asList(owner.values.after).length === 1;
      return { kind: 'remove', path: ['steps', owner.index, 'after', ...(isAlone ? [] : [place])] };
    }),
    { kind: 'remove', path: ['steps', step.index] },
  ];
}

export function renamingStep(steps: readonly Step[], step: Step, to: string): ValueIntent[] {
  return [
    ...mentionsOf(steps, step).map(({ owner, place }): ValueIntent => ({
      kind: 'set',
      path: ['steps', owner.index, 'after', place],
      value: to,
    })),
    { kind: 'set', path: ['steps', step.index, 'id'], value: to },
  ];
}

export function movingToLayer(steps: readonly Step[], step: Step, layer: Layer): ValueIntent[] {
  const end = endOf(
    layer,
    steps.filter((other) => other !== step),
  );
  const path = ['steps', step.index];
  // A table that was named with its layer goes along.
  const table = String(step.values.table ?? '').replace(new RegExp(`^${step.layer}\\.`, 'i'), '');
  return [
    { kind: 'set', path: [...path, 'layer'], value: layer, after: 'id' },
    ...(typeof step.values.table === 'string'
      ? [{ kind: 'set', path: [...path, 'table'], value: table } as const]
      : []),
    { kind: 'reorder', path, to: end > step.index ? end - 1 : end },
  ];
}

/** Where other steps name this one in their `after`. */
function mentionsOf(steps: readonly Step[], step: Step): { owner: Step; place: number }[] {
  const hasTwin = steps.some((other) => other !== step && other.id === step.id);
  return (hasTwin ? [] : steps).flatMap((owner) =>
    asList(owner.values.after).flatMap((id, place) => (id === step.id ? [{ owner, place }] : [])),
  );
}
