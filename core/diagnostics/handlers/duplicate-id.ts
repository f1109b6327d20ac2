import { freshId } from '../../model/ids';
import { setValue } from '../framework/fixes';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';

export const duplicateId: Diagnostic<JobContext> = {
  code: 'duplicate-id',
  severity: 'error',
  help: 'Two nodes have the same `id`. Links lead to the first.',
  fixHelp: 'Gives the later one a new id.',
  *diagnose({ written }) {
    const taken = new Set(written.nodes.map(({ id }) => id));
    for (const owner of written.nodes.filter((node) => node.id !== '' && written.node(node.id) !== node)) {
      const place = { owner, path: ['id'] };
      const id = freshId(owner.id, taken);
      const message = `An earlier node has the id ${quoted(owner.id)} too. Give each node its own.`;
      yield { ...place, message, fixes: [setValue(`Change to "${id}"`, place, id)] };
    }
  },
};
