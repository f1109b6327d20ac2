import { respell } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { connectFixes, hasOutput, linksOf } from '../context/links';
import type { Diagnostic } from '../framework/diagnostic';
import { didYouMean, closestMatches, quoted } from '../../text/spelling';

export const unknownInput: Diagnostic<JobContext> = {
  code: 'unknown-input',
  severity: 'error',
  help: '`input` or `with` names a node that does not exist. Letter case counts.',
  fixHelp: 'Changes it to the nearest id, or connects a node that feeds nothing yet.',
  *diagnose({ written }) {
    const givers = written.nodes.filter(hasOutput);
    // A link may be meant for a node that has yet to get its id.
    if (givers.some(({ id }) => id === '')) return;
    for (const link of linksOf(written)) {
      const { owner, handle, from } = link;
      const id = owner[handle];
      if (from || id === undefined) continue;
      const place = { owner, path: [handle] };
      const others = givers.filter((node) => node !== owner).map((node) => node.id);
      const meant = closestMatches(id, others);
      const fixes = meant.length > 0 ? respell(place, meant) : connectFixes(written, link);
      yield { ...place, message: `No node has the id ${quoted(id)}.${didYouMean(meant)}`, fixes };
    }
  },
};
