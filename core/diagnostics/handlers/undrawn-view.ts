import type { Intent } from '../../model/intent';
import { nameOfHandle, pathOfHandle } from '../../model/links';
import { listed } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const undrawnView: Diagnostic<JobContext> = {
  code: 'undrawn-view',
  severity: 'warning',
  help: 'A query reads the view of an earlier `sql` node, and `inputs` does not list it. The link is drawn and works, but it rests on the order of evaluation, which an edit to the text can change.',
  fixHelp: 'Writes the link into `inputs`.',
  *diagnose(context) {
    for (const owner of context.active('sql')) {
      // The steps of one file keep their order.
      const implied = owner.links.filter((link) => link.implied && !owner.includedBy);
      if (implied.length === 0) continue;
      const names = listed(
        implied.map(({ handle }) => nameOfHandle(handle) ?? handle),
        'and',
      );
      const isWritable = implied.every(({ from }) => context.graph.from(from)?.includedBy === undefined);
      const intents = implied.map(({ handle, from }): Intent => ({
        kind: 'set',
        node: owner.id,
        path: pathOfHandle(handle),
        value: from,
      }));
      const remedy = isWritable
        ? 'List it in "inputs".'
        : 'Move that step out of its included file, and list its input in "inputs".';
      yield {
        owner,
        path: ['query'],
        message: `The query finds ${names} only because another SQL node is evaluated first. ${remedy}`,
        fixes: isWritable ? [{ title: 'List it in "inputs"', intents }] : [],
      };
    }
  },
};
