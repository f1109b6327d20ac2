import { freshId } from '../../edit/ids';
import { removeValue, respell, setValue } from '../../lint/fixes';
import type { Rule } from '../../lint/rule';
import { didYouMean, likelyMeant, quoted } from '../../lint/spelling';
import type { PipelineContext } from '../context';
import { layerRank } from '../order';

export const duplicateStepId: Rule<PipelineContext> = {
  code: 'duplicate-id',
  severity: 'error',
  help: 'Two steps have the same `id`.',
  fixHelp: 'Gives the later one a new id.',
  *check({ json: { pipeline } }) {
    const ids = pipeline.steps.map(({ id }) => id);
    for (const owner of pipeline.steps.filter(({ id }, at) => id !== '' && ids.indexOf(id) < at)) {
      const place = { owner, path: ['id'] };
      const id = freshId(owner.id, new Set(ids));
      yield {
        ...place,
        message: `An earlier step has the id ${quoted(owner.id)} too. Give each step its own.`,
        fixes: [setValue(`Change to "${id}"`, place, id)],
      };
    }
  },
};

export const unknownStep: Rule<PipelineContext> = {
  code: 'unknown-step',
  severity: 'error',
  help: '`after` names a step that does not exist.',
  fixHelp: 'Changes it to the nearest id, or removes it.',
  *check({ steps }) {
    const ids = steps.map(({ id }) => id);
    for (const owner of steps) {
      for (const [index, id] of owner.after.entries()) {
        if (ids.includes(id)) continue;
        const place = { owner, path: ['after', index] };
        const meant = likelyMeant(id, ids);
        const fixes = [...respell(place, meant), removeValue(`Remove ${quoted(id)}`, place)];
        yield {
          ...place,
          message: `There is no step ${quoted(id)}.${didYouMean(meant, 'Remove it from "after".')}`,
          fixes,
        };
      }
    }
  },
};

export const stepCycle: Rule<PipelineContext> = {
  code: 'cycle',
  severity: 'error',
  help: 'Steps wait for each other through `after`, or a step waits for one in a later layer.',
  fixHelp: 'Removes the wait for a later layer.',
  *check({ steps, cyclic }) {
    for (const owner of cyclic) {
      yield {
        owner,
        path: ['after'],
        message: `${quoted(owner.id)} waits for a step that waits for it. Remove one of them from "after".`,
      };
    }
    for (const owner of steps) {
      const later = steps.find((step) => owner.after.includes(step.id) && layerRank(step) > layerRank(owner));
      if (!later) continue;
      const message = `${quoted(later.id)} is in ${later.layer}, which runs after ${owner.layer}. Move one of the two steps, or remove this.`;
      const place = { owner, path: ['after', owner.after.indexOf(later.id)] };
      yield { ...place, message, fixes: [removeValue(`Remove ${quoted(later.id)}`, place)] };
    }
  },
};
