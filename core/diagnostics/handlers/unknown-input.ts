import { respell } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { connectFixes, givesRows, linksOf } from '../context/links';
import type { Diagnostic } from '../framework/diagnostic';
import { didYouMean, closestMatches, listed, quoted } from '../../text/spelling';
import { entryOf } from '../../catalog/catalog';
import { hasPort, outputPortsOf } from '../../catalog/ports';

export const unknownInput: Diagnostic<JobContext> = {
  code: 'unknown-input',
  severity: 'error',
  help: 'A link names a node that does not exist, or a port that the node does not have. Letter case counts.',
  fixHelp: 'Changes it to the nearest id or port, or connects a node that feeds nothing yet.',
  *diagnose({ written }) {
    const givers = written.nodes.filter(givesRows);
    // A link may be meant for a node that has yet to get its id.
    if (givers.some(({ id }) => id === '')) return;
    for (const link of linksOf(written)) {
      const { owner, path, text: id, from } = link;
      if (id === undefined) continue;
      const place = { owner, path };
      const port = written.output(id)?.port;
      if (from && port !== undefined && entryOf(from.type) && givesRows(from) && !hasPort(from.type, port)) {
        const links = outputPortsOf(from).map((each) => each.link);
        const close = closestMatches(id, links);
        const message = `${quoted(from.id)} has no port ${quoted(port)}. Link to ${listed(links.map(quoted), 'or')}.`;
        yield { ...place, message, fixes: respell(place, close.length > 0 ? close : links.toReversed()) };
      }
      if (from) continue;
      const others = givers
        .filter((node) => node !== owner)
        .flatMap((node) => (id.includes('.') ? outputPortsOf(node).map((each) => each.link) : [node.id]));
      const meant = closestMatches(id, others);
      const fixes = meant.length > 0 ? respell(place, meant) : connectFixes(written, link);
      yield { ...place, message: `No node has the id ${quoted(id)}.${didYouMean(meant)}`, fixes };
    }
  },
};
