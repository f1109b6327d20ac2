import type { JobNode } from '../../model/job';
import { removeValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { givesRows, linksOf, type Link } from '../context/links';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';

export const cycle: Diagnostic<JobContext> = {
  code: 'cycle',
  severity: 'error',
  help: 'A node feeds itself, directly or through others.',
  fixHelp: 'Removes the link that closes the cycle.',
  *diagnose({ written }) {
    const turn = new Map(written.order.map((node, index) => [node, index]));
    const links = linksOf(written).filter(({ from }) => from && givesRows(from));
    const blamed = new Set<JobNode>();
    // Evaluation order puts every input first, except across a link that closes a cycle.
    for (const closing of links.filter(({ owner, from }) => from && (turn.get(from) ?? 0) >= (turn.get(owner) ?? 0))) {
      if (blamed.has(closing.owner) || !closing.from) continue;
      const above = new Set(written.upstreamOf([closing.from]));
      const members = new Set([closing.owner]);
      for (const node of members) for (const next of written.consumersOf(node)) if (above.has(next)) members.add(next);
      for (const node of members) blamed.add(node);
      // People write from the top down, so the link that points down the file is the likely slip.
      const pointsDown = ({ owner, from }: Link): boolean =>
        !!from && members.has(owner) && members.has(from) && from.index >= owner.index;
      const { owner, path, from } = links.find(pointsDown) ?? closing;
      const place = { owner, path };
      const message =
        from === owner
          ? 'A node cannot be its own input.'
          : `This link closes a cycle: ${quoted(owner.id)} already feeds ${quoted(from?.id ?? '')}.`;
      yield { ...place, message, fixes: [removeValue('Remove the link', place)] };
    }
  },
};
