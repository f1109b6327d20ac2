import { entryOf, fieldsOf, titleOf } from '../../catalog/catalog';
import { removeValue, setValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { givesRows, linksOf } from '../context/links';
import { isMuted } from '../../analysis/muted';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';
import { takesInput } from '../../catalog/ports';

export const invalidLink: Diagnostic<JobContext> = {
  code: 'invalid-link',
  severity: 'error',
  help: 'A link goes into a node that takes none, such as a source or a quality destination, or comes from a node that gives no rows, such as a destination.',
  fixHelp: 'Removes the link, or takes the rows from the destination’s own input.',
  *diagnose({ written }) {
    for (const owner of written.nodes.filter((node) => !isMuted(node))) {
      const entry = entryOf(owner.type);
      for (const handle of ['input', 'with'].filter((key) => key in owner.values && !(key in fieldsOf(owner.values)))) {
        const place = { owner, path: [handle], inKey: true };
        const reason =
          entry?.section === 'quality'
            ? 'takes no link: the job’s rules feed it, wherever it is drawn'
            : takesInput(owner.type)
              ? 'has no second input'
              : 'takes no input';
        yield {
          ...place,
          message: `A ${titleOf(owner.values)} node ${reason}.`,
          fixes: [removeValue('Remove the link', place)],
        };
      }
    }
    for (const { owner, path, from } of linksOf(written)) {
      if (!from || givesRows(from)) continue;
      const place = { owner, path };
      const fixes = from.input ? [setValue(`Take the rows of "${from.input}"`, place, from.input)] : [];
      yield {
        ...place,
        message: `${quoted(from.id)} is a ${from.type}, and gives no rows. Link to a source or a step.`,
        fixes,
      };
    }
  },
};
