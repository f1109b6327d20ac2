import { freshId } from '../../model/ids';
import { setValue } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { quoted } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';

export const duplicateStepId: Diagnostic<PipelineContext> = {
  code: 'duplicate-id',
  severity: 'error',
  help: 'Two steps have the same `id`.',
  fixHelp: 'Gives the later one a new id.',
  *diagnose({ json: { pipeline } }) {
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
